import { usageError } from '../../errors.js';
import { RULES } from '../../jobs/option-rules.js';
import { formatHistory } from '../../render/history-text.js';
import { TABLES } from '../../store/tables.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

const FILTERS = [
  'scenario',
  'verdict',
  'plan',
  'reason',
  'site',
  'milestone',
  'finding',
  'symptom',
  'metric',
  'offset',
];

export function addHistory(cli: CliContext): void {
  cli.program
    .command('history [scenario]')
    .description('stored runs, plans, comparisons, sweeps and explorations, newest first')
    .option('--kind <kind>', `only one of: ${TABLES.join(', ')}`)
    .option('--scenario <name>', 'only this scenario')
    .option('--verdict <verdict>', 'only runs with this verdict')
    .option('--plan <id>', 'only the runs of this plan')
    .option('--reason <text>', 'only failures whose reason has this text, whatever its numbers')
    .option('--site <file:line:column>', 'only faults at this site')
    .option('--milestone <text>', 'only runs that reached a milestone with this text')
    .option('--exact', 'those two must match whole, and in their letter case')
    .option('--finding <kind>', 'only runs with such a finding, from a plan with --motion')
    .option('--task <task>', "that finding's task")
    .option('--symptom <kind>', 'only runs with such a symptom, or with this line for `allow`')
    .option('--metric <name>', 'only runs that reported this metric')
    .option('--min <n>', "the metric's last value is this or more", parserOf(RULES.number))
    .option('--max <n>', 'it is this or less', parserOf(RULES.number))
    .option('--below <n>', 'it is less than this', parserOf(RULES.number))
    .option('--limit <n>', 'how many to list (default: 20)', parserOf(RULES.limit))
    .option('--offset <n>', 'how many of the newest to skip', parserOf(RULES.offset))
    .action(async (scenario: string | undefined, flags) => {
      if (scenario?.includes('=')) {
        throw usageError(
          `history takes its filters as flags, such as --${scenario.replace('=', ' ')}.`,
        );
      }
      if (scenario && flags.scenario) throw usageError('The scenario is given twice. Keep one.');
      const { history } = await import('../../jobs/history/history.js');
      const filtered = Boolean(scenario) || FILTERS.some((name) => flags[name] !== undefined);
      const found = await history({ ...cli.job, scenario, ...flags });
      const context = await cli.originContext(TABLES.flatMap((table) => [found[table]].flat()));
      const layout = { filtered, kind: flags.kind?.toLowerCase(), metric: flags.metric, context };
      cli.finish(found, (it, command) => formatHistory(it, command, layout));
    });
}
