import type { Command } from 'commander';
import { isFault } from '../../play/record.js';
import { describePlan, formatPlan } from '../../report/plan-text.js';
import { addMotionFlags, keepFlag, logFlag, motionOf } from '../flags.js';
import type { Session } from '../session.js';

export function addPlan(program: Command, session: Session): void {
  const start = program
    .command('plan')
    .description('play many seeds, and sum them up')
    .command('start')
    .description('play total=N runs, on seeds in a row')
    .argument('[words...]', 'a scenario, total=N, seed=N, concurrent=N, options and limits')
    .option('--isolate', "evaluate the game's modules afresh for every run")
    .option('--motion', 'look for stuck agents all through every run (a threshold implies it)')
    .addOption(keepFlag('failures'))
    .addOption(logFlag());
  addMotionFlags(start).action(async (words: string[], { log, ...flags }) => {
    const { planStart } = await import('../../plans/plan-start.js');
    const thresholds = motionOf(flags);
    const scans = flags.motion || Object.values(thresholds).some((it) => it !== undefined);
    const plan = await planStart({
      ...session.job,
      ...flags,
      words,
      motion: scans && thresholds,
      onLog: session.logTo(log),
      onStart(started) {
        session.note(`${describePlan(started)}, ${started.concurrent} at a time`);
        session.progress.update(0, started.total, 'runs');
      },
      onProgress: ({ finished, total, successes }) =>
        session.progress.update(finished, total, 'runs', `${successes} succeeded`),
    });
    session.finish(plan, formatPlan, !Object.keys(plan.verdicts).some(isFault));
  });
}
