import { relative } from 'node:path';
import type { Command } from 'commander';
import { table } from '../../render/text.js';
import type { Session } from '../session.js';

export function addInit(program: Command, session: Session): void {
  program
    .command('init')
    .description('write a small working game to edit')
    .action(async () => {
      const { init } = await import('../../jobs/init.js');
      session.finish(await init(session.job), ({ file }, command) => {
        const steps = table([
          ['Check the adapter', command('doctor')],
          ['Play one run', command('start')],
          ['Get a success rate', command('plan', 'start', 'total=200')],
        ]);
        return `Wrote ${relative('.', file)}. Edit its hooks to call your own game.\n\n${steps}`;
      });
    });
}
