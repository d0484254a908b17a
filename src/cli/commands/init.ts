import { relative } from 'node:path';
import { table } from '../../render/text.js';
import type { CliContext } from '../context.js';

export function addInit(cli: CliContext): void {
  cli.program
    .command('init')
    .description('write a small working game to edit')
    .action(async () => {
      const { init } = await import('../../jobs/init.js');
      cli.finish(await init(cli.job), ({ file, page }, command) => {
        const steps = table([
          ['Check the adapter', command('doctor')],
          ['Play one run', command('start')],
          ['Get a success rate', command('plan', 'start', 'total=200')],
        ]);
        const next = page
          ? `It plays ${relative('.', page)} as it is. Add hooks to tell a win from a loss.`
          : 'Edit its hooks to call your own game.';
        return `Wrote ${relative('.', file)}. ${next}\n\n${steps}`;
      });
    });
}
