import type { SqlValue } from './sqlite.js';
import type { Table } from './tables.js';

export interface Filter {
  scenario?: string;
  /** This is a run's verdict, or a plan's state. */
  verdict?: string;
  /** This is a run's plan, or a plan's sweep. Null selects those that have none. */
  plan?: string | null;
}

/** A row says where an entry lies in its file. `id` and `verdict` show whether it still does. */
export interface Row {
  start: number;
  end: number;
  id: string;
  verdict: string;
}

/** The best index comes first. Each lists its rows by when they were played, and then in file order. */
const INDEXES = [
  ['plan', 'verdict'],
  ['plan'],
  ['scenario', 'verdict'],
  ['scenario'],
  ['verdict'],
  [],
] as const;

const indexName = (table: Table, columns: readonly string[]) => [table, ...columns, 'at'].join('_');

export function filterIndexes(table: Table): string {
  return INDEXES.map(
    (columns) =>
      `create index if not exists ${indexName(table, columns)} on ${table} (${[...columns, 'at']});`,
  ).join('\n');
}

/** The query names its index, since SQLite has no statistics here and would guess. */
export function selection(table: Table, filter: Filter) {
  const isGiven = (column: keyof Filter) => filter[column] !== undefined;
  const given = (['plan', 'scenario', 'verdict'] as const).filter(isGiven);
  const best = INDEXES.find((columns) => columns.every(isGiven)) ?? [];
  return {
    from: `${table} indexed by ${indexName(table, best)}`,
    where: ['1', ...given.map((column) => `${column} is ?`)].join(' and '),
    values: given.map((column) => filter[column] as SqlValue),
  };
}
