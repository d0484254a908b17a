import type { Command } from 'commander';
import { describeComparison } from '../../views/comparison-view.js';
import { describePlan } from '../../views/plan-view.js';
import { announceSweep } from '../../views/sweep-view.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import { addLiveFlags, logFlag, queueFlag } from '../flags.js';
import { finishComparisons } from './compare.js';
import { finishPlans } from './plan-start.js';
import { finishSweep } from './sweep.js';

export function addPlanResume(plan: Command, cli: CliContext): void {
  addLiveFlags(plan.command('resume'))
    .description('play the seeds that a plan, comparison or sweep still lacks, on its own build')
    .argument('<id>', 'its id, or last')
    .argument('[words...]', 'total=N for a higher budget, and concurrent=N')
    .addOption(queueFlag())
    .addOption(logFlag())
    .action(async (id: string, words: string[], { log, ...flags }) => {
      if (await detached(cli, { ...flags, log }, ['plan', 'stop'])) return;
      const { planResume } = await import('../../jobs/plan/plan-resume.js');
      const result = await planResume({
        ...cli.job,
        ...flags,
        id,
        words,
        onLog: cli.logTo(log),
        onStart(started) {
          if ('cells' in started) cli.note(announceSweep(started));
          else {
            const what = 'pairs' in started ? describeComparison(started) : describePlan(started);
            cli.note(`${what}, ${started.concurrent} at a time`);
          }
        },
        onProgress: (progress) =>
          'pairs' in progress
            ? cli.progress.update(progress.pairs, progress.total, 'pairs at most')
            : cli.progress.update(progress.finished, progress.total, 'runs'),
      });
      if ('cells' in result) await finishSweep(cli, result);
      else if ('verdict' in result) await finishComparisons(cli, result);
      else await finishPlans(cli, result);
    });
}
