// Finds runs by their traits. runs.jsonl is cut into blocks, and each is indexed when a query first
// reaches it: other commands pay nothing, and a first page or a plan needs only its own blocks.
// A lot is the runs of a block that share plan, scenario and verdict.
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

/** Of a metric's last values. */
export interface Extent {
  min: number;
  max: number;
  whole: boolean;
}

export interface MetricValues extends Extent {
  /** Runs with a value from `low` up to `high`, or with no `high`, all from `low`. */
  count(low: number, high?: number): number;
}

export class TraitIndex {
  private readonly sql: Sql;
  private readonly read: (row: Row) => RunRecord;

  constructor(sql: Sql, read: (row: Row) => RunRecord) {
    this.sql = sql;
    this.read = read;
  }

  /** Newest first. The filter must ask for a trait. */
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
    return this.sql
      .all<Row>(
        'select * from runs where start in (select value from json_each(?)) order by start desc',
        `[${starts.slice(offset)}]`,
      )
      .map(this.read);
  }

  /** By name, the metrics that a plan's runs reported. */
  metricsOf(plan: string): Map<string, MetricValues> {
    const lots = [...this.lotsByBlock({ plan })].flat();
    const extents = new Map<string, Extent>();
    for (const lot of lots) {
      // SQLite stores a whole number in a numeric column as an integer.
      const found = this.sql.all<{ name: string; min: number; max: number; parts: number }>(
        `select name, min(value) * 1.0 as min, max(value) * 1.0 as max, max(typeof(value) = 'real') as parts
          from traits where lot = ? and name > ? and name < ? group by name`,
        lot,
        ...METRIC_NAMES,
      );
      for (const { name, min, max, parts } of found) {
        const before = extents.get(name) ?? { min, max, whole: true };
        extents.set(name, {
          min: Math.min(before.min, min),
          max: Math.max(before.max, max),
          whole: before.whole && !parts && Math.max(-min, max) < 2 ** 52,
        });
      }
    }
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
      [...extents].map(([name, extent]) => [metricOf(name), { ...extent, count: counter(name) }]),
    );
  }

  /** The lots that fit, from the newest block to the oldest. A block with none is not read. */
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
    // Asked again under the lock: another reader may have done the work.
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
