import { distance } from 'fastest-levenshtein';
import { usageError } from '../errors.js';
import { nearest } from '../game/nearest.js';
import type { Row } from './filter.js';
import type { Sql } from './sqlite.js';
import { type Entries, type Found, singular, TABLES, type Table } from './tables.js';

interface IdSource {
  sql: Sql;
  dir: string;
  read<T extends Table>(table: T, row: Row): Entries[T];
}

/** `typed` is an id, a prefix of just one, or `last`. */
export function findById<T extends Table>(source: IdSource, typed: string, tables: readonly T[]) {
  if (typeof typed !== 'string' || typed.trim() === '') {
    throw usageError('An id is needed: all of one, its start, or "last".');
  }
  // Runback's ids have no capitals, but imported ones may.
  const given = typed.trim();
  const lower = given.toLowerCase();
  const prefix = given !== lower && lower !== 'last' && tableOf(source, given) ? given : lower;
  const matches =
    prefix === 'last' ? last(source, tables) : tables.flatMap((it) => matching(source, it, prefix));
  const exact = matches.find(({ entry }) => entry.id === prefix);
  if (exact || matches.length === 1) return exact ?? (matches[0] as Found<T>);
  if (matches.length === 0) throw usageError(describeMiss(source, typed, prefix, tables));
  const ids = matches.slice(0, 5).map(({ entry }) => entry.id);
  throw usageError(`"${typed}" starts more than one id: ${ids.join(', ')}. Type more of it.`);
}

function matching<T extends Table>({ sql, read }: IdSource, table: T, prefix: string): Found<T>[] {
  const query = `select * from ${table} where id >= ? and id < ? order by id limit 5`;
  const rows = sql.all<Row>(query, prefix, `${prefix}\u{10ffff}`);
  return rows.map((row) => ({ table, entry: read(table, row) }));
}

const tableOf = (source: IdSource, prefix: string) =>
  TABLES.find((table) => matching(source, table, prefix).length > 0);

/** Finds what the last command made: a plan and not its last run, a sweep and not its last plan. */
function last<T extends Table>(source: IdSource, tables: readonly T[]): Found<T>[] {
  const latest = tables.flatMap((table) =>
    source.sql
      .all<Row>(`select * from ${table} order by start desc limit 1`)
      .map((row) => ({ table, entry: source.read(table, row) })),
  );
  const isPart = ({ entry }: (typeof latest)[number]) => {
    const { planId, sweepId } = entry as { planId?: string; sweepId?: string };
    // The plan that was playing when a sweep stopped is not the last one stored.
    const hasPlan = planId && latest.some(({ table }) => table === 'plans');
    if (hasPlan && matching(source, 'plans', planId).length > 0) return true;
    const isExplored = planId && latest.some(({ table }) => table === 'explorations');
    if (isExplored && matching(source, 'explorations', planId).length > 0) return true;
    return latest.some((other) => other.entry.id === planId || other.entry.id === sweepId);
  };
  return latest
    .filter((found) => !isPart(found))
    .sort((a, b) => (a.entry.startedAt < b.entry.startedAt ? 1 : -1))
    .slice(0, 1);
}

function describeMiss(source: IdSource, typed: string, prefix: string, tables: readonly Table[]) {
  const what = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(tables.map(singular));
  const other = tableOf(source, prefix);
  if (other) {
    const listable = tables.includes('runs') && other !== 'sweeps';
    const advice = listable ? ` List its runs: runback history --plan ${typed}` : '';
    return `${typed} is ${other === 'explorations' ? 'an' : 'a'} ${singular(other)}, and this needs a ${what}.${advice}`;
  }
  const query = (table: Table) => `select id from ${table} order by start desc limit 20000`;
  const ids = tables.flatMap((table) => source.sql.all<Row>(query(table))).map(({ id }) => id);
  if (ids.length === 0) {
    const command = tables.includes('runs') ? 'start' : 'plan start';
    return `There is no ${what} in ${source.dir} yet. Play one with \`runback ${command}\`, or pass --results DIR.`;
  }
  const meant = closeId(prefix, ids);
  const advice = meant ? ` Did you mean "${meant}"?` : '';
  return `No ${what} has the id "${typed}".${advice} \`runback history\` lists them.`;
}

/** Ids are random, so one is suggested only within one edit in five characters, and at most two. */
function closeId(typed: string, ids: string[]): string | undefined {
  const isAnagram = [...typed].sort().join('') === 'alst';
  if (isAnagram || distance(typed, 'last') <= 1) return 'last';
  const starts = ids.map((id) => id.slice(0, typed.length));
  const start = nearest(typed, starts) as string;
  const isClose = distance(typed, start.toLowerCase()) <= Math.min(2, typed.length / 5);
  return isClose ? ids[starts.indexOf(start)] : undefined;
}
