// runs.jsonl is cut into blocks, and a block's traits are indexed when a query first reaches it.
// One flat table would make the first filtered page wait for the whole file. A lot is the runs of a
// block that share plan, scenario and verdict, which are stored once for it.
import type { RunRecord } from '../formats/run-record.js';
import { type Filter, type Row, selection } from './filter.js';
import { insertRows, type Sql, type SqlValue } from './sqlite.js';
import { METRIC_NAMES, metricOf, type TraitFilter, traitsOf, traitsWanted } from './traits.js';

const BLOCK_BYTES = 2 ** 23;

/** A run that is replaced, or a file that is indexed anew, voids its block. */
export const TRAIT_TABLES = `
  create table if not exists blocks (block integer primary key, through integer);
  create table if not exists lots (
    lot integer primary key, block integer, plan text, scenario text, verdict text);
  create index if not exists lots_block on lots (block, plan, scenario, verdict);
  create table if not exists traits (
    lot integer, name text, value numeric, start integer,
    primary key (lot, name, value, start)) without rowid;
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

export class TraitIndex {
  private readonly sql: Sql;
  private readonly read: (row: Row) => RunRecord;

  constructor(sql: Sql, read: (row: Row) => RunRecord) {
    this.sql = sql;
    this.read = read;
  }

  /** The newest run comes first. The filter must ask for a trait. */
  page(filter: Filter & TraitFilter, limit: number, offset: number): RunRecord[] {
    const [first, ...others] = traitsWanted(filter) as [string, ...string[]];
    const bounds = Object.entries({ '>=': filter.min, '<=': filter.max, '<': filter.below }).filter(
      (bound): bound is [string, number] => bound[1] !== undefined,
    );
    const also = `exists (select 1 from traits as other where other.lot = traits.lot
      and other.name = ? and other.value = 0 and other.start = traits.start)`;
    const tests = [...bounds.map(([sign]) => `value ${sign} ?`), ...others.map(() => also)];
    const query = `select json_group_array(start) as starts from (select start from traits
      where ${['lot in (select value from json_each(?))', 'name = ?', ...tests].join(' and ')}
      order by start desc limit ?)`;
    const values = [first, ...bounds.map(([, value]) => value), ...others];
    let starts: number[] = [];
    for (const lots of this.lotsByBlock(filter)) {
      const missing = offset + limit - starts.length;
      const [found] = this.sql.all<{ starts: string }>(query, `[${lots}]`, ...values, missing);
      starts = starts.concat(JSON.parse(found?.starts ?? '[]'));
      if (starts.length >= offset + limit) break;
    }
    const rows = 'select * from runs where start in (select value from json_each(?))';
    return this.sql
      .all<Row>(`${rows} order by start desc`, `[${starts.slice(offset)}]`)
      .map(this.read);
  }

  metricsOf(plan: string): Map<string, MetricValues> {
    const lots = [...this.lotsByBlock({ plan })].flat();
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

  /** Yields the lots that fit, from the newest block to the oldest. A block with none is not read. */
  private *lotsByBlock(filter: Filter): Generator<number[]> {
    const { from, where, values } = selection('runs', filter);
    const newest = `select start / ${BLOCK_BYTES} as block from ${from}
      where ${where} and start < ? order by start desc limit 1`;
    for (let end = Number.MAX_SAFE_INTEGER; ; ) {
      const block = this.sql.all<{ block: number }>(newest, ...values, end)[0]?.block;
      if (block === undefined) return;
      if (this.unread(block).behind) this.sql.transaction(() => this.index(block));
      yield this.sql
        .all<{ lot: number }>(`select lot from lots where block = ? and ${where}`, block, ...values)
        .map(({ lot }) => lot);
      end = block * BLOCK_BYTES;
    }
  }

  /** `through` is the start of the block's last indexed run. */
  private unread(block: number) {
    const [{ through, last }] = this.sql.all(
      `select (select through from blocks where block = ?) as through,
        (select max(start) from runs where start < ?) as last`,
      block,
      (block + 1) * BLOCK_BYTES,
    ) as [{ through: number | null; last: number | null }];
    return { through, last, behind: through !== last };
  }

  private index(block: number): void {
    // Another reader may have done the work while this one waited for the lock.
    const { through, last } = this.unread(block);
    if (through === null) {
      this.sql.run('delete from traits where lot in (select lot from lots where block = ?)', block);
      this.sql.run('delete from lots where block = ?', block);
    }
    const rows = this.sql.all<Row>(
      'select start, end, id, verdict from runs where start > ? and start <= ?',
      through ?? block * BLOCK_BYTES - 1,
      last,
    );
    const lots = new Map<string, number>();
    const traits = rows.flatMap((row) => {
      const run = this.read(row);
      const shared = [run.planId ?? null, run.scenario, run.verdict];
      const key = JSON.stringify(shared);
      const lot = lots.get(key) ?? this.lotOf(block, shared);
      lots.set(key, lot);
      return Array.from(traitsOf(run), ([name, value]) => [lot, name, value, row.start]);
    });
    insertRows(this.sql, 'traits', traits);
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
