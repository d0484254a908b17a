import { spentOf } from '../../formats/exploration-record.js';
import { RULES } from '../../jobs/option-rules.js';
import { announceExploration, soFarOf } from '../../views/exploration-wording.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import { detachFlag, parserOf, sampleFlag } from '../flags.js';

export function addExplore(cli: CliContext): void {
  cli.program
    .command('explore')
    .description('search for faults, symptoms and a way to win, with no bot')
    .argument('[words...]', 'a scenario, seed=N, concurrent=N, options and limits')
    .option(
      '--budget <seconds>',
      'search for this long; 0 for no limit (default: 60, or no limit with --ticks)',
      parserOf(RULES.amount),
    )
    .option(
      '--ticks <n>',
      'search for this many ticks; with concurrent=1, the result repeats',
      parserOf(RULES.limit),
    )
    .option('--stop-at <what>', 'end at the first confirmed fault, or win', parserOf(RULES.stopAt))
    .option(
      '--out <folder>',
      'write each fault there as a case, for `retry`',
      parserOf(RULES.folder),
    )
    .addOption(sampleFlag())
    .addOption(detachFlag())
    .action(async (words: string[], { detach, ...flags }) => {
      if (await detached(cli, { detach }, ['stop'])) return;
      const { explore } = await import('../../jobs/explore/explore.js');
      const result = await explore({
        ...cli.job,
        ...flags,
        words,
        onStart(started) {
          cli.note(announceExploration(started));
          cli.progress.start();
        },
        onProgress(soFar) {
          const { done, total, unit } = spentOf(soFar);
          cli.progress.update(done, total, unit, soFarOf(soFar));
        },
      });
      await cli.finishResult(result, result.faults.length === 0);
    });
}
