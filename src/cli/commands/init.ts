import { relative } from 'node:path';
import { table } from '../../render/text.js';
import type { CliContext } from '../context.js';

export function addInit(cli: CliContext): void {
  cli.program
    .command('init')
    .description('write a small working game to edit')
    .action(async () => {
      const { init } = await import('../../jobs/init.js');
      cli.finish(await init(cli.job), ({ file }, command) => {
        const steps = table([
          ['Check the adapter', command('doctor')],
          ['Play one run', command('start')],
          ['Get a success rate', command('plan', 'start', 'total=200')],
        ]);
        return `Wrote ${relative('.', file)}. Edit its hooks to call your own game.\n\n${steps}`;
      });
    });
}
