import type { Command } from 'commander';
import { formatRetry } from '../../render/plan-text.js';
import { keepFlag, logFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addRetry(program: Command, session: Session): void {
  program
    .command('retry')
    .description("play a plan's failures, or one run, again on today's code, bot and all")
    .argument('<id>', 'a plan or a run')
    .argument('[words...]', 'concurrent=N, and limits to change')
    .addOption(keepFlag('failures'))
    .addOption(logFlag())
    .action(async (id: string, words: string[], { log, ...flags }) => {
      const { retry } = await import('../../jobs/retry.js');
      session.progress.start();
      const result = await retry({
        ...session.job,
        ...flags,
        id,
        words,
        onLog: session.logTo(log),
        onProgress: ({ finished, total, successes }) =>
          session.progress.update(finished, total, 'runs', `${successes} succeeded`),
      });
      session.finish(result, formatRetry, result.stillFailing === 0);
    });
}
