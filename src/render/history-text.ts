import type { OriginContext } from '../formats/origin.js';
import type { History } from '../jobs/history/history.js';
import { singular, type Table } from '../store/tables.js';
import { localMinute, shorten } from '../views/format-value.js';
import { rowOf } from '../views/rows.js';
import { tableWithOrigins } from './list-text.js';
import { type Commands, dim, paintStatus, paragraphs, section } from './text.js';

const STATUS_HEADS = {
  plans: 'state',
  comparisons: 'verdict',
  sweeps: 'state',
  explorations: 'state',
  runs: 'verdict',
};
const KINDS = Object.keys(STATUS_HEADS) as Table[];

interface HistoryLayout {
  filtered: boolean;
  kind?: Table;
  metric?: string;
  context?: OriginContext;
}

export function formatHistory(
  found: History,
  command: Commands,
  { filtered, kind = 'runs', metric, context }: HistoryLayout,
): string {
  const games = new Set(KINDS.flatMap((name) => found[name].map(({ game }) => game)));
  if (games.size === 0) {
    if (filtered) return `No stored ${singular(kind)} fits these filters.`;
    return kind === 'runs'
      ? `No runs to list. Play one: ${command('start')}`
      : `No ${kind} to list.`;
  }
  const latest = (name: Table) => {
    const rows = found[name].map((entry) => rowOf(entry, context, metric));
    const labels = rows[0]?.figures.map(([label]) => label) ?? [];
    const head = ['id', 'started', 'scenario', ...labels, STATUS_HEADS[name]];
    const drawn = tableWithOrigins(
      rows.map((row) => ({
        origin: row.origin,
        cells: [
          row.id,
          localMinute(row.startedAt),
          games.size === 1 ? row.scenario : `${row.game} ${row.scenario}`,
          ...row.figures.map(([, text]) => text),
          paintStatus(row.status),
          shorten(row.detail, 60),
        ],
      })),
      [...head, name === 'runs' ? 'reason' : ''],
      labels.map((_, at) => 3 + at),
    );
    return section(`Latest ${name}`, drawn);
  };
  return paragraphs(
    ...KINDS.map(latest),
    found.more && dim(`There are older ${kind}. Use --limit N or --offset N to see them.`),
  );
}
