import { Option } from 'commander';
import { usageError } from '../../errors.js';
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import type { CompareOptions, ComparisonSet } from '../../jobs/compare/compare.js';
import { oneOf, RULES } from '../../jobs/option-rules.js';
import { describeComparison } from '../../views/comparison-view.js';
import { faultsOfB } from '../../views/status.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import {
  addLiveFlags,
  addMotionFlags,
  byFlag,
  isolateFlag,
  keepFlag,
  logFlag,
  parserOf,
  queueFlag,
  sampleFlag,
  scanFlag,
  scanOf,
} from '../flags.js';
import { rolledSampleNote } from '../rolled-sample.js';

/** These flags go by commander's names, and have no use with `--plans`. */
const PLAY_FLAGS = [
  'base',
  'baseGame',
  'fixed',
  'sample',
  'keep',
  'isolate',
  'log',
  'detach',
  'pace',
  'queue',
  'motion',
];

export function addCompare(cli: CliContext): void {
  const command = addLiveFlags(cli.program.command('compare'))
    .description('did my change help? Plays the same seeds on A, the base, and B, the working tree')
    .argument(
      '[words...]',
      'scenarios (a,b or all), total=N pairs at most (default: 500), seed=N, concurrent=N, options and limits; base.NAME=VALUE is for A alone',
    )
    .option('--base <rev>', 'A is this git revision (default: HEAD, where no other base is given)')
    .option('--base-game <file>', 'A is this adapter')
    .addOption(byFlag())
    .option(
      '--alpha <share>',
      'the chance of a false better or worse (default: 0.05)',
      parserOf(RULES.share),
    )
    .option(
      '--margin <share>',
      "a smaller change in a rate, or as a share of A's mean, is equivalent (default: 0.05)",
      parserOf(RULES.share),
    )
    .option('--fixed', 'play all total=N pairs and test once, metrics too')
    .option(
      '--require <verdict>',
      '`better`: exit 1 on any other verdict',
      parserOf(oneOf(['better'])),
    )
    .addOption(
      new Option('--plans <ids...>', 'compare two finished plans, A and then B').conflicts(
        PLAY_FLAGS,
      ),
    )
    .addOption(scanFlag())
    .addOption(sampleFlag())
    .addOption(isolateFlag())
    .addOption(queueFlag())
    .addOption(keepFlag('failures'))
    .addOption(logFlag());
  addMotionFlags(command).action(async (words: string[], { plans, log, ...flags }) => {
    if (await detached(cli, { ...flags, log }, ['plan', 'stop'])) return;
    const options = { ...cli.job, ...flags, motion: scanOf(flags) };
    const result = plans
      ? await ofPlans(plans, words, options)
      : await play(cli, { ...options, words, onLog: cli.logTo(log) });
    await finishComparisons(cli, result);
  });
}

export function finishComparisons(
  cli: CliContext,
  result: ComparisonRecord | ComparisonSet,
): Promise<void> {
  const all = 'comparisons' in result ? result.comparisons : [result];
  const required = all[0]?.require;
  const accepted = required ? result.verdict === required : result.verdict !== 'worse';
  return cli.finishResult(
    result,
    accepted && all.every((comparison) => faultsOfB(comparison) === 0),
  );
}

async function ofPlans([a, b, ...extra]: string[], words: string[], options: CompareOptions) {
  if (a === undefined || b === undefined) {
    throw usageError('--plans takes two plans: A, and then B. `runback history` lists them.');
  }
  const [stray] = [...words, ...extra];
  if (stray !== undefined) {
    throw usageError(`--plans takes two finished plans and plays nothing. Drop "${stray}".`);
  }
  if (options.motion) {
    throw usageError(
      '--plans plays nothing, so it takes no thresholds. Give them to `plan start`.',
    );
  }
  const { comparePlans } = await import('../../jobs/compare/compare-plans.js');
  return comparePlans({ ...options, a, b });
}

async function play(cli: CliContext, options: CompareOptions) {
  const { compare } = await import('../../jobs/compare/compare.js');
  const noteSample = rolledSampleNote(cli, options);
  return compare({
    ...options,
    onStart(started) {
      if (started.method === 'identical') return;
      const { a, b, concurrent } = started;
      cli.progress.stop();
      noteSample(started);
      cli.note(`${describeComparison(started)}, ${concurrent} at a time`);
      if (a.label !== b.label) cli.note(`A is ${a.label}, and B is ${b.label}.`);
      cli.progress.start();
    },
    onProgress: ({ pairs, total, wins, losses }) =>
      cli.progress.update(
        pairs,
        total,
        options.fixed ? 'pairs' : 'pairs at most',
        `B did better on ${wins} and worse on ${losses}`,
      ),
  });
}
