import type { Command } from 'commander';
import { formatReplay } from '../../render/replay-text.js';
import { breakAtFlag, inspectFlag, logFlag, newFieldsFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addReplay(program: Command, session: Session): void {
  program
    .command('replay <run>')
    .description("play a run's inputs again, and check that it comes out the same")
    .option('--current', "on today's code, in place of the build that made it")
    .addOption(newFieldsFlag())
    .addOption(logFlag())
    .addOption(inspectFlag())
    .addOption(breakAtFlag())
    .action(async (id: string, { log, ...flags }) => {
      const { replay } = await import('../../jobs/replay.js');
      const result = await replay({
        ...session.job,
        ...flags,
        id,
        onLog: session.logTo(log),
        onDebugger: session.announceDebugger,
        onProgress: ({ tick, ticks }) => session.progress.update(tick, ticks, 'ticks'),
      });
      session.finish(result, formatReplay, result.replay.result === 'pass');
    });
}
