import { relative } from 'node:path';
import { Option } from 'commander';
import { table } from '../../render/text.js';
import type { CliContext } from '../context.js';

export function addInit(cli: CliContext): void {
  cli.program
    .command('init')
    .description('write a small working game to edit, or an adapter for index.html')
    .addOption(
      new Option('--language <name>', 'write a linked program, with its client').choices([
        'python',
        'cpp',
      ]),
    )
    .action(async ({ language }) => {
      const { init } = await import('../../jobs/init.js');
      cli.finish(await init({ ...cli.job, language }), ({ file, page, others = [] }, command) => {
        const steps = table([
          ['Check the adapter', command('doctor')],
          ['Play one run', command('start')],
          ['Get a success rate', command('plan', 'start', 'total=200')],
        ]);
        const next = page
          ? `It plays ${relative('.', page)} as it is. Add hooks to tell a win from a loss.`
          : `Edit ${others[0] ? `the hooks in ${relative('.', others[0])}` : 'its hooks'} to call your own game.`;
        const written = [file, ...others].map((path) => relative('.', path)).join(', ');
        return `Wrote ${written}. ${next}\n\n${steps}`;
      });
    });
}
