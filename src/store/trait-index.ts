// A block's traits are indexed when a query first reaches it.
// One flat table would make the first filtered page wait for the whole file. A lot is the runs of a
// block that share plan, scenario and verdict, which are stored once for it.

import type { RunRecord } from '../formats/run-record.js';
import { BLOCK_BYTES, newestBlocks, type Span } from './blocks.js';
import { type Filter, type Row, selection } from './filter.js';
import { insertRows, type Sql, type SqlValue } from './sqlite.js';
import {
  METRIC_NAMES,
  metricOf,
  phrasesOf,
  type TraitFilter,
  traitsOf,
  traitsWanted,
} from './traits.js';

/** A run that is replaced, or a file that is indexed anew, voids its block. */
export const TRAIT_TABLES = `
  create table if not exists blocks (block integer primary key, through integer);
  create table if not exists lots (
    lot integer primary key, block integer, plan text, scenario text, verdict text);
  create index if not exists lots_block on lots (block, plan, scenario, verdict);
  create table if not exists traits (
    lot integer, name text, value numeric, start integer,
    primary key (lot, name, value, start)) without rowid;
  create table if not exists phrases (
    block integer, kind text, name text, text text, primary key (block, kind, name)) without rowid;
  create trigger if not exists void_block after delete on runs begin
    delete from blocks where block = old.start / ${BLOCK_BYTES};
  end;`;

/** `whole` says that every value is a whole number. */
export interface ValueRange {
  min: number;
  max: number;
  whole: boolean;
}

export interface MetricValues extends ValueRange {
  /** Counts the runs with a value from `low` up to, but not including, `high`. */
  count(low: number, high?: number): number;
}

/** The query finds a block's newest runs that fit. Its lots, number and limit go before `values`. */
function searchOf(filter: TraitFilter) {
  const values: SqlValue[] = [];
  const bind = (value: SqlValue) => `?${3 + values.push(value)}`;
  const [first, ...others] = traitsWanted(filter).map((wanted) => {
    const names =
      typeof wanted === 'string'
        ? bind(wanted)
        : `select name from phrases where block = ?2 and kind = ${bind(wanted.kind)}
          and instr(text, ${bind(wanted.text)})`;
    return `select start from traits where lot in (select value from json_each(?1))
      and name in (${names})`;
  });
  const bounds = Object.entries({ '>=': filter.min, '<=': filter.max, '<': filter.below });
  const tests = [
    first,
    ...bounds.flatMap(([sign, bound]) =>
      bound === undefined ? [] : `value ${sign} ${bind(bound)}`,
    ),
    // The plus keeps SQLite from seeking each of the other trait's runs for each name of the first.
    ...others.map((other) => `+start in (${other})`),
  ];
  const query = `select json_group_array(json_array(at, start)) as runs from (select at, start
    from runs where start in (${tests.join(' and ')}) order by at desc, start desc limit ?3)`;
  return { query, values };
}

export class TraitIndex {
  private readonly sql: Sql;
  private readonly read: (row: Row) => RunRecord;

  constructor(sql: Sql, read: (row: Row) => RunRecord) {
    this.sql = sql;
    this.read = read;
  }

  /** The run that was played last comes first. The filter must ask for a trait. */
  page(filter: Filter & TraitFilter, limit: number, offset: number): RunRecord[] {
    const size = offset + limit;
    const search = searchOf(filter);
    let newest: [at: number, start: number][] = [];
    for (const span of newestBlocks(this.sql)) {
      const [at, start] = newest[size - 1] ?? [-Infinity, 0];
      if (span.newest < at || (span.newest === at && (span.block + 1) * BLOCK_BYTES <= start))
        break;
      const lots = this.lotsIn(span, filter);
      if (lots.length === 0) continue;
      const values = [`[${lots}]`, span.block, size, ...search.values];
      const [found] = this.sql.all<{ runs: string }>(search.query, ...values);
      newest = newest.concat(JSON.parse(found?.runs ?? '[]'));
      if (newest.length >= size)
        newest = newest.sort((a, b) => b[0] - a[0] || b[1] - a[1]).slice(0, size);
    }
    const starts = newest.sort((a, b) => b[0] - a[0] || b[1] - a[1]).slice(offset);
    const rows = `select runs.* from json_each(?) as wanted
      join runs on runs.start = wanted.value order by wanted.key`;
    return this.sql.all<Row>(rows, `[${starts.map(([, start]) => start)}]`).map(this.read);
  }

  metricsOf(plan: string): Map<string, MetricValues> {
    const lots = newestBlocks(this.sql).flatMap((span) => this.lotsIn(span, { plan }));
    // Grouping by lot first follows the table's order. SQLite stores a whole number as an integer.
    const ranges = this.sql.all<{ name: string; min: number; max: number; parts: number }>(
      `select name, min(low) * 1.0 as min, max(high) * 1.0 as max, max(parts) as parts from (
        select name, min(value) as low, max(value) as high, max(typeof(value) = 'real') as parts
        from traits where lot in (select value from json_each(?)) and name > ? and name < ?
        group by lot, name) group by name`,
      `[${lots}]`,
      ...METRIC_NAMES,
    );
    const counter = (name: string) => (low: number, high?: number) =>
      this.sql.all<{ runs: number }>(
        `select count(*) as runs from traits where lot in (select value from json_each(?))
          and name = ? and value >= ? and value < coalesce(?, 9e999)`,
        `[${lots}]`,
        name,
        low,
        high ?? null,
      )[0]?.runs ?? 0;
    return new Map(
      ranges.map(({ name, min, max, parts }) => {
        const whole = !parts && Math.max(-min, max) < 2 ** 52;
        return [metricOf(name), { min, max, whole, count: counter(name) }];
      }),
    );
  }

  /** Gives the block's lots that fit. A block with none is not indexed. */
  private lotsIn({ block, oldest, newest }: Span, filter: Filter): number[] {
    const { from, where, values } = selection('runs', filter);
    if (this.unread(block).behind) {
      const any = `select 1 from ${from} where ${where} and at between ? and ?
        and start / ${BLOCK_BYTES} = ? limit 1`;
      if (this.sql.all(any, ...values, oldest, newest, block).length === 0) return [];
      this.sql.transaction(() => this.index(block));
    }
    return this.sql
      .all<{ lot: number }>(`select lot from lots where block = ? and ${where}`, block, ...values)
      .map(({ lot }) => lot);
  }

  /** `through` is the start of the block's last indexed run. */
  private unread(block: number) {
    const [{ through, last }] = this.sql.all(
      `select (select through from blocks where block = ?) as through,
        (select max(start) from runs where start < ?) as last`,
      block,
      (block + 1) * BLOCK_BYTES,
    ) as [{ through: number | null; last: number | null }];
    return { through, last, behind: through === null || through !== last };
  }

  private index(block: number): void {
    // Another reader may have done the work while this one waited for the lock.
    const { through, last } = this.unread(block);
    if (through === null) {
      this.sql.run('delete from traits where lot in (select lot from lots where block = ?)', block);
      this.sql.run('delete from lots where block = ?', block);
      this.sql.run('delete from phrases where block = ?', block);
    }
    const rows = this.sql.all<Row>(
      'select start, end, id, verdict from runs where start > ? and start <= ?',
      through ?? block * BLOCK_BYTES - 1,
      last,
    );
    const lots = new Map<string, number>();
    const known = new Set<string>();
    const phrases: SqlValue[][] = [];
    const traits = rows.flatMap((row) => {
      const run = this.read(row);
      for (const [name, { kind, text }] of phrasesOf(run, known)) {
        known.add(name);
        phrases.push([block, kind, name, text]);
      }
      const shared = [run.planId ?? null, run.scenario, run.verdict];
      const key = JSON.stringify(shared);
      const lot = lots.get(key) ?? this.lotOf(block, shared);
      lots.set(key, lot);
      return Array.from(traitsOf(run), ([name, value]) => [lot, name, value, row.start]);
    });
    insertRows(this.sql, 'traits', traits);
    insertRows(this.sql, 'phrases', phrases);
    this.sql.run('insert or replace into blocks values (?, ?)', block, last);
  }

  private lotOf(block: number, shared: SqlValue[]): number {
    const query =
      'select lot from lots where block = ? and plan is ? and scenario = ? and verdict = ?';
    const [found] = this.sql.all<{ lot: number }>(query, block, ...shared);
    if (found) return found.lot;
    this.sql.run('insert into lots values (null, ?, ?, ?, ?)', block, ...shared);
    return this.lotOf(block, shared);
  }
}
