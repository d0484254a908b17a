import type { Command } from 'commander';
import type { PlanRecord } from '../../formats/plan-record.js';
import { isFault } from '../../formats/run-record.js';
import type { PlanOptions, PlanSet } from '../../jobs/plan/plan-start.js';
import { describePlan } from '../../views/plan-view.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import {
  addLiveFlags,
  addMotionFlags,
  collect,
  isolateFlag,
  keepFlag,
  logFlag,
  queueFlag,
  sampleFlag,
  scanFlag,
  scanOf,
} from '../flags.js';
import { rolledSampleNote } from '../rolled-sample.js';

export function addPlanStart(plan: Command, cli: CliContext): void {
  const start = addLiveFlags(plan.command('start'))
    .description('play total=N runs, each on a seed of its own')
    .argument(
      '[words...]',
      'a scenario (or a,b or all), total=N, seed=N, concurrent=N, options and limits',
    )
    .option(
      '--require <gate>',
      'exit 1 unless it holds: "rate>=0.8", "crashed<=0", "workers.max>=20" (repeatable)',
      collect,
    )
    .addOption(sampleFlag())
    .addOption(isolateFlag())
    .addOption(scanFlag())
    .addOption(queueFlag())
    .option('--shard <K/N>', "play only this share of the plan's seeds, for `import` to join")
    .addOption(keepFlag('failures'))
    .addOption(logFlag());
  addMotionFlags(start).action(async (words: string[], { log, ...flags }) => {
    if (await detached(cli, { ...flags, log }, ['plan', 'stop'])) return;
    const { planStart } = await import('../../jobs/plan/plan-start.js');
    const noteSample = rolledSampleNote(cli, flags);
    let begun = false;
    const result = await planStart({
      ...cli.job,
      ...(flags as PlanOptions),
      words,
      motion: scanOf(flags),
      onLog: cli.logTo(log),
      onStart(started) {
        noteSample(started);
        cli.note(`${describePlan(started)}, ${started.concurrent} at a time`);
        if (!begun) cli.progress.update(0, started.total, 'runs');
        begun = true;
      },
      onProgress: cli.progress.onRuns,
    });
    await finishPlans(cli, result);
  });
}

export function isPassed({ verdicts, gates = [] }: PlanRecord): boolean {
  return !Object.keys(verdicts).some(isFault) && gates.every((gate) => gate.passed);
}

export async function finishPlans(cli: CliContext, result: PlanRecord | PlanSet): Promise<void> {
  const plans = 'plans' in result ? result.plans : [result];
  await cli.finishResult(result, plans.every(isPassed));
}
