import { RULES } from '../../jobs/option-rules.js';
import { formatRetry } from '../../render/retry-text.js';
import type { CliContext } from '../context.js';
import { keepFlag, logFlag, parserOf } from '../flags.js';

export function addRetry(cli: CliContext): void {
  cli.program
    .command('retry')
    .description("play a plan's failures, or one run, again on today's code, bot and all")
    .argument('<id>', 'a plan or a run')
    .argument('[words...]', 'concurrent=N, and limits to change')
    .option(
      '--finding <kind>',
      'play the runs that showed this kind of finding, and say whether it is gone',
      parserOf(RULES.finding),
    )
    .option('--symptom <kind>', 'the same for a kind of symptom', parserOf(RULES.symptom))
    .addOption(keepFlag('failures'))
    .addOption(logFlag())
    .action(async (id: string, words: string[], { log, ...flags }) => {
      const { retry } = await import('../../jobs/retry/retry.js');
      const kind = flags.finding ?? flags.symptom;
      cli.progress.start();
      const result = await retry({
        ...cli.job,
        ...flags,
        id,
        words,
        onLog: cli.logTo(log),
        onProgress: kind
          ? ({ finished, total, successes }) =>
              cli.progress.update(finished, total, 'runs', `${kind} gone from ${successes}`)
          : cli.progress.onRuns,
      });
      cli.finish(result, formatRetry, result.stillFailing === 0);
    });
}
