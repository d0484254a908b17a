// A search by traits reads the newest blocks first, and stops once no older one can fill its page.

import type { RunRecord } from '../formats/run-record.js';
import { BLOCK_BYTES, newestBlocks, type Span } from './blocks.js';
import { type Filter, type Row, selection } from './filter.js';
import type { Sql } from './sqlite.js';
import { type Pack, TraitPacker, unpackRuns } from './trait-packs.js';
import { hasTraits, replaceTraits } from './trait-tables.js';
import { METRIC_NAMES, metricOf, type Phrase, type TraitFilter, traitsWanted } from './traits.js';

const IN_LOTS = 'lot in (select value from json_each(?))';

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

type Bounds = Pick<TraitFilter, 'min' | 'max' | 'below'>;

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
    const [first, ...others] = traitsWanted(filter) as [string | Phrase, ...(string | Phrase)[]];
    let newest: [at: number, start: number][] = [];
    for (const span of newestBlocks(this.sql)) {
      const [at, start] = newest[size - 1] ?? [-Infinity, 0];
      if (span.newest < at || (span.newest === at && (span.block + 1) * BLOCK_BYTES <= start))
        break;
      const lots = this.lotsIn(span, filter);
      if (lots.length === 0) continue;
      let starts = this.holders(first, span.block, lots, filter);
      for (const other of others) {
        const also = new Set(starts.length > 0 ? this.holders(other, span.block, lots) : []);
        starts = starts.filter((it) => also.has(it));
      }
      if (starts.length === 0) continue;
      const [found] = this.sql.all<{ runs: string }>(
        `select json_group_array(json_array(at, start)) as runs from (select at, start from runs
          where start in (select value from json_each(?)) order by at desc, start desc limit ?)`,
        `[${starts}]`,
        size,
      );
      newest = newest.concat(JSON.parse(found?.runs ?? '[]'));
      if (newest.length >= size)
        newest = newest.sort((a, b) => b[0] - a[0] || b[1] - a[1]).slice(0, size);
    }
    const starts = newest.sort((a, b) => b[0] - a[0] || b[1] - a[1]).slice(offset);
    const rows = `select runs.* from json_each(?) as wanted
      join runs on runs.start = wanted.value order by wanted.key`;
    return this.sql.all<Row>(rows, `[${starts.map(([, start]) => start)}]`).map(this.read);
  }

  /** Yields one metric at a time, since each holds a number for every run. */
  *metricsOf(plan: string): Generator<[name: string, values: MetricValues]> {
    const lots = `[${newestBlocks(this.sql).flatMap((span) => this.lotsIn(span, { plan }))}]`;
    const names = this.sql.all<{ name: string }>(
      `select distinct name from traits where ${IN_LOTS} and name > ? and name < ? order by name`,
      lots,
      ...METRIC_NAMES,
    );
    for (const { name } of names) {
      const packs = this.packs(`${IN_LOTS} and name = ?`, lots, name);
      yield [metricOf(name), toMetricValues(packs.map((pack) => unpackRuns(pack).values))];
    }
  }

  /** Gives the starts of the runs in these lots that have a trait, with a value in the bounds. */
  private holders(wanted: string | Phrase, block: number, lots: number[], bounds: Bounds = {}) {
    const { min = -Number.MAX_VALUE, max = Number.MAX_VALUE, below = Infinity } = bounds;
    const [names, ...values] =
      typeof wanted === 'string'
        ? ['?', wanted]
        : [
            'select name from phrases where block = ? and kind = ? and instr(text, ?)',
            ...[block, wanted.kind, wanted.text],
          ];
    const where = `${IN_LOTS} and name in (${names}) and low <= ? and high >= ?`;
    const found: number[] = [];
    for (const pack of this.packs(where, `[${lots}]`, ...values, Math.min(max, below), min)) {
      const runs = unpackRuns(pack);
      runs.values.forEach((value, index) => {
        if (value >= min && value <= max && value < below) found.push(runs.starts[index] as number);
      });
    }
    return found;
  }

  private packs(where: string, ...values: (string | number)[]): Pack[] {
    const query = `select low, high, starts, numbers from traits where ${where}`;
    return this.sql.all<Pack>(query, ...values);
  }

  /** Gives the block's lots that fit. A void block is indexed anew, if it has any. */
  private lotsIn({ block, oldest, newest }: Span, filter: Filter): number[] {
    const { from, where, values } = selection('runs', filter);
    if (!hasTraits(this.sql, block)) {
      const any = `select 1 from ${from} where ${where} and at between ? and ?
        and start / ${BLOCK_BYTES} = ? limit 1`;
      if (this.sql.all(any, ...values, oldest, newest, block).length === 0) return [];
      this.sql.transaction(() => this.indexAnew(block));
    }
    return this.sql
      .all<{ lot: number }>(`select lot from lots where block = ? and ${where}`, block, ...values)
      .map(({ lot }) => lot);
  }

  private indexAnew(block: number): void {
    // Another reader may have done the work while this one waited for the lock.
    if (hasTraits(this.sql, block)) return;
    const rows = this.sql.all<Row>(
      'select start, end, id, verdict from runs where start >= ? and start < ?',
      block * BLOCK_BYTES,
      (block + 1) * BLOCK_BYTES,
    );
    const packer = new TraitPacker();
    for (const row of rows) packer.add(this.read(row), row.start);
    replaceTraits(this.sql, block, packer.finish());
  }
}

/** Each list is in rising order. */
function toMetricValues(lists: Float64Array[]): MetricValues {
  const min = lists.reduce((least, list) => Math.min(least, list[0] as number), Infinity);
  const max = lists.reduce((most, list) => Math.max(most, list.at(-1) as number), -Infinity);
  const countBelow = (bound: number) => lists.reduce((sum, list) => sum + rankOf(bound, list), 0);
  return {
    min,
    max,
    whole: Math.max(-min, max) < 2 ** 52 && lists.every((list) => list.every(Number.isInteger)),
    count: (low, high = Infinity) => countBelow(high) - countBelow(low),
  };
}

function rankOf(bound: number, rising: Float64Array): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rising[middle] as number) < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}
