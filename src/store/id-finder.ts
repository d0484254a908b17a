import { usageError } from '../errors.js';
import { nearest } from '../game/nearest.js';
import type { Row } from './filter.js';
import type { Sql } from './sqlite.js';
import { type Entries, type Found, singular, TABLES, type Table } from './tables.js';

type Read = <T extends Table>(table: T, row: Row) => Entries[T];

/** Finds the entry that a user means by an id, or says what they may have meant. */
export class IdFinder {
  private readonly sql: Sql;
  private readonly dir: string;
  private readonly read: Read;

  constructor(sql: Sql, dir: string, read: Read) {
    this.sql = sql;
    this.dir = dir;
    this.read = read;
  }

  /** `typed` is an id, a prefix of just one, or `last`. */
  find<T extends Table>(typed: string, tables: readonly T[]): Found<T> {
    if (typeof typed !== 'string' || typed.trim() === '') {
      throw usageError('An id is needed: all of one, its start, or "last".');
    }
    // Our ids have no capitals, but imported ones may.
    const given = typed.trim();
    const lower = given.toLowerCase();
    const capitals = given !== lower && lower !== 'last';
    const prefix =
      capitals && TABLES.some((table) => this.matching(table, given).length > 0) ? given : lower;
    const matches =
      prefix === 'last'
        ? this.last(tables)
        : tables.flatMap((table) => this.matching(table, prefix));
    const exact = matches.find((found) => found.entry.id === prefix);
    if (exact || matches.length === 1) return exact ?? (matches[0] as Found<T>);
    if (matches.length > 1) {
      const ids = matches
        .slice(0, 5)
        .map(({ entry }) => entry.id)
        .join(', ');
      throw usageError(`"${typed}" starts more than one id: ${ids}. Type more of it.`);
    }
    throw usageError(this.describeMiss(typed, prefix, tables));
  }

  private matching<T extends Table>(table: T, prefix: string): Found<T>[] {
    const query = `select * from ${table} where id >= ? and id < ? order by id limit 5`;
    return this.sql
      .all<Row>(query, prefix, `${prefix}\u{10ffff}`)
      .map((row) => ({ table, entry: this.read(table, row) }));
  }

  /** What the last command made: a plan and not its last run, and a sweep and not its last plan. */
  private last<T extends Table>(tables: readonly T[]): Found<T>[] {
    const latest = tables.flatMap((table) =>
      this.sql
        .all<Row>(`select * from ${table} order by start desc limit 1`)
        .map((row) => ({ table, entry: this.read(table, row) })),
    );
    const isPart = ({ entry }: (typeof latest)[number]) => {
      const { planId, sweepId } = entry as { planId?: string; sweepId?: string };
      // The plan that was playing when a sweep stopped is not the last one stored.
      const hasPlan = planId && latest.some(({ table }) => table === 'plans');
      if (hasPlan && this.matching('plans', planId).length > 0) return true;
      return latest.some((other) => other.entry.id === planId || other.entry.id === sweepId);
    };
    return latest
      .filter((found) => !isPart(found))
      .sort((a, b) => (a.entry.startedAt < b.entry.startedAt ? 1 : -1))
      .slice(0, 1);
  }

  private describeMiss(typed: string, prefix: string, tables: readonly Table[]): string {
    const what = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(tables.map(singular));
    const other = TABLES.find((table) => this.matching(table, prefix).length > 0);
    if (other) {
      const listable = tables.includes('runs') && other !== 'sweeps';
      const advice = listable ? ` List its runs: runback history --plan ${typed}` : '';
      return `${typed} is a ${singular(other)}, and this needs a ${what}.${advice}`;
    }
    const ids = tables
      .flatMap((table) =>
        this.sql.all<{ id: string }>(`select id from ${table} order by start desc limit 20000`),
      )
      .map(({ id }) => id);
    if (ids.length === 0) {
      const command = tables.includes('runs') ? 'start' : 'plan start';
      return `There is no ${what} in ${this.dir} yet. Play one with \`runback ${command}\`, or pass --results DIR.`;
    }
    const start = nearest(prefix, ['last', ...ids.map((id) => id.slice(0, prefix.length))]);
    const meant = start === 'last' ? start : ids.find((id) => id.startsWith(start as string));
    return `No ${what} has the id "${typed}". Did you mean "${meant}"? \`runback history\` lists them.`;
  }
}
