import type { SweepRecord } from '../formats/sweep-record.js';
import type { History } from '../jobs/history/history.js';
import { singular, type Table } from '../store/tables.js';
import { paintOutcome } from './comparison-text.js';
import { changeRange } from './comparison-wording.js';
import { percent, shorten } from './format-value.js';
import { type Commands, dim, paintVerdict, paragraphs, section, table } from './text.js';

export function formatHistory(
  { runs, plans, comparisons, sweeps, more }: History,
  command: Commands,
  filtered: boolean,
  kind: Table = 'runs',
): string {
  const entries = [...runs, ...plans, ...comparisons, ...sweeps];
  if (entries.length === 0) {
    if (filtered) return `No stored ${singular(kind)} fits these filters.`;
    return kind === 'runs'
      ? `No runs to list. Play one: ${command('start')}`
      : `No ${kind} to list.`;
  }
  const oneGame = new Set(entries.map(({ game }) => game)).size === 1;
  const played = ({ game, scenario }: { game: string; scenario: string }) =>
    oneGame ? scenario : `${game} ${scenario}`;
  const planRows = plans.map((plan) => [
    plan.id,
    localTime(plan.startedAt),
    played(plan),
    `${plan.successes}/${plan.finished}`,
    plan.rate === null ? '' : percent(plan.rate),
    plan.state,
  ]);
  const comparisonRows = comparisons.map((it) => [
    it.id,
    localTime(it.startedAt),
    played(it),
    it.state === 'completed' ? paintOutcome(it) : it.state,
    changeRange(it),
    { identical: 'identical', unpaired: 'unpaired' }[it.method as string] ?? it.pairs,
  ]);
  const runRows = runs.map((run) => [
    run.id,
    localTime(run.startedAt),
    played(run),
    run.seed || 'none',
    paintVerdict(run.verdict),
    run.ticks,
    shorten(run.reason, 60),
  ]);
  return paragraphs(
    section(
      'Latest plans',
      table(planRows, ['id', 'started', 'scenario', 'succeeded', 'rate', 'state'], [3, 4]),
    ),
    section(
      'Latest comparisons',
      table(
        comparisonRows,
        ['id', 'started', 'scenario', 'verdict', 'change in points', 'pairs'],
        [5],
      ),
    ),
    sweepSection(sweeps, played),
    section(
      'Latest runs',
      table(runRows, ['id', 'started', 'scenario', 'seed', 'verdict', 'ticks', 'reason'], [3, 5]),
    ),
    more && dim(`There are older ${kind}. Use --limit N or --offset N to see them.`),
  );
}

function sweepSection(sweeps: SweepRecord[], played: (sweep: SweepRecord) => string): string {
  const rows = sweeps.map((sweep) => [
    sweep.id,
    localTime(sweep.startedAt),
    played(sweep),
    sweep.vary.map(({ option }) => option).join(', '),
    sweep.cells.length,
    sweep.state,
  ]);
  const head = ['id', 'started', 'scenario', 'varied', 'cells', 'state'];
  return section('Latest sweeps', table(rows, head, [4]));
}

function localTime(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return '';
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}
