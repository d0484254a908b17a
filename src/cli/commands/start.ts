import type { Command } from 'commander';
import { formatRun } from '../../render/run-text.js';
import { detached } from '../detach.js';
import { addLiveFlags, breakAtFlag, inspectFlag, keepFlag, logFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addStart(program: Command, session: Session): void {
  addLiveFlags(program.command('start'))
    .description('play one run')
    .argument('[words...]', 'a scenario, seed=N, options (level=20, heroic) and limits')
    .addOption(keepFlag('all'))
    .addOption(logFlag())
    .addOption(inspectFlag().conflicts('detach'))
    .addOption(breakAtFlag().conflicts('detach'))
    .action(async (words: string[], { log, ...flags }) => {
      if (await detached(session, { ...flags, log }, ['stop'])) return;
      const { start } = await import('../../jobs/start.js');
      const run = await start({
        ...session.job,
        ...flags,
        words,
        onLog: session.logTo(log),
        onDebugger: session.announceDebugger,
        onSeed: (seed) => session.note(`Rolled seed=${seed}`),
      });
      session.finish(run, formatRun, run.verdict === 'success');
    });
}
