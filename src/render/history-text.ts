import type { History } from '../jobs/history/history.js';
import type { Entries } from '../store/tables.js';
import { singular, type Table } from '../store/tables.js';
import { changeRange } from '../views/comparison-wording.js';
import { percent, shorten } from '../views/format-value.js';
import { paintOutcome } from './comparison-text.js';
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
  const latest = <T extends Entries[Table]>(
    name: Table,
    found: T[],
    head: string[],
    right: number[],
    cells: (entry: T) => (string | number)[],
  ) => {
    const rows = found.map((it) => [
      it.id,
      localTime(it.startedAt),
      oneGame ? it.scenario : `${it.game} ${it.scenario}`,
      ...cells(it),
    ]);
    return section(`Latest ${name}`, table(rows, ['id', 'started', 'scenario', ...head], right));
  };
  return paragraphs(
    latest('plans', plans, ['succeeded', 'rate', 'state'], [3, 4], (plan) => [
      `${plan.successes}/${plan.finished}`,
      plan.rate === null ? '' : percent(plan.rate),
      plan.state,
    ]),
    latest('comparisons', comparisons, ['verdict', 'change in points', 'pairs'], [5], (it) => [
      it.state === 'completed' ? paintOutcome(it) : it.state,
      changeRange(it),
      it.method === 'identical' || it.method === 'unpaired' ? it.method : it.pairs,
    ]),
    latest('sweeps', sweeps, ['varied', 'cells', 'state'], [4], (sweep) => [
      sweep.vary.map(({ option }) => option).join(', '),
      sweep.cells.length,
      sweep.state,
    ]),
    latest('runs', runs, ['seed', 'verdict', 'ticks', 'reason'], [3, 5], (run) => [
      run.seed || 'none',
      paintVerdict(run.verdict),
      run.ticks,
      shorten(run.reason, 60),
    ]),
    more && dim(`There are older ${kind}. Use --limit N or --offset N to see them.`),
  );
}

function localTime(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return '';
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}
