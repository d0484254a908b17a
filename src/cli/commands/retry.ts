import { existsSync } from 'node:fs';
import { usageError } from '../../errors.js';
import { RULES } from '../../jobs/option-rules.js';
import { formatCases } from '../../render/cases-text.js';
import { formatRetry } from '../../render/retry-text.js';
import type { CliContext } from '../context.js';
import { keepFlag, logFlag, parserOf } from '../flags.js';

export function addRetry(cli: CliContext): void {
  cli.program
    .command('retry')
    .description("play a plan's failures, one run, or a folder of cases again on today's code")
    .argument('<id>', 'a plan, a run or an exploration; or a case, or a folder of them')
    .argument('[words...]', 'concurrent=N, and limits to change; or more cases')
    .option(
      '--finding <kind>',
      'play the runs that showed this kind of finding, and say whether it is gone',
      parserOf(RULES.finding),
    )
    .option('--symptom <kind>', 'the same for a kind of symptom', parserOf(RULES.symptom))
    .addOption(keepFlag('failures'))
    .addOption(logFlag())
    .action(async (id: string, words: string[], { log, ...flags }) => {
      // An id has only letters and digits.
      if (/[./\\]/.test(id) || (id !== 'last' && existsSync(id)))
        return playCases(cli, { files: [id, ...words] }, { log, ...flags });
      const { isExplored } = await import('../../jobs/retry/choose-runs.js');
      if (await isExplored({ ...cli.job, onWarning: undefined }, id)) {
        if (words.length > 0)
          throw usageError(`${id} is played as it was found, and takes no words.`);
        return playCases(cli, { id }, { log, ...flags });
      }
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

async function playCases(
  cli: CliContext,
  cases: { files: string[] } | { id: string },
  flags: object,
): Promise<void> {
  const [stray] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (stray) throw usageError(`--${stray} is for a plan or a run, and has no use with cases.`);
  const { retryCases } = await import('../../jobs/retry/retry-cases.js');
  const result = await retryCases({
    ...cli.job,
    ...cases,
    onProgress: ({ finished, total, successes }) =>
      cli.progress.update(finished, total, 'cases', `${successes} fixed`),
  });
  cli.finish(result, formatCases, result.stillFailing === 0);
}
