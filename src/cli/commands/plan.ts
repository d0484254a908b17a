import type { Command } from 'commander';
import { isFault } from '../../play/record.js';
import { describePlan, formatPlan } from '../../report/plan-text.js';
import { keepFlag, logFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addPlan(program: Command, session: Session): void {
  program
    .command('plan')
    .description('play many seeds, and sum them up')
    .command('start')
    .description('play total=N runs, on seeds in a row')
    .argument('[words...]', 'a scenario, total=N, seed=N, concurrent=N, options and limits')
    .option('--isolate', "evaluate the game's modules afresh for every run")
    .addOption(keepFlag('failures'))
    .addOption(logFlag())
    .action(async (words: string[], { log, ...flags }) => {
      const { planStart } = await import('../../plans/plan-start.js');
      const plan = await planStart({
        ...session.job,
        ...flags,
        words,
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
