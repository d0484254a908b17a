import { formatComparison } from '../../render/comparison-text.js';
import { formatPlan } from '../../render/plan-text.js';
import { formatRunInFull } from '../../render/run-text.js';
import { formatSweep } from '../../render/sweep-text.js';
import type { CliContext } from '../context.js';

export function addShow(cli: CliContext): void {
  cli.program
    .command('show')
    .description("a run's record, or the summary of a plan, comparison or sweep")
    .argument('<id>', 'an id, the start of one, or `last`')
    .action(async (id: string) => {
      const { show } = await import('../../jobs/history/history.js');
      const entry = await show({ ...cli.job, id });
      const faults = await cli.faultsOf('funnel' in entry ? [entry] : []);
      const context = await cli.originContext([entry]);
      cli.finish(entry, (found, command) => {
        if ('ticks' in found) return formatRunInFull(found, command, context);
        if ('pairs' in found) return formatComparison(found, command);
        if ('funnel' in found) return formatPlan(found, command, faults);
        return formatSweep(found, command);
      });
    });
}
