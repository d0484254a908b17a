import { accessSync, constants, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../errors.js';
import { nearest } from '../game/nearest.js';
import type { RunRecord } from '../play/record.js';
import { hash } from '../state/hash.js';
import { readRange, toText } from './files.js';
import { catchUp, createTables, INDEX_FILE } from './log-index.js';
import type { PlanRecord } from './plan-record.js';
import { badKey } from './shape.js';
import { isSqlError, openSql, type Sql, type SqlValue } from './sqlite.js';
import type { Store } from './store.js';
import { type Entries, type Found, singular, TABLES, type Table } from './tables.js';

export interface Filter {
  scenario?: string;
  /** A run's verdict, or a plan's state. */
  verdict?: string;
  /** A run's plan, or a plan's sweep. Null: those that have none. */
  plan?: string | null;
}

const ROWS_PER_READ = 5000;

type Playable = Pick<RunRecord, 'build' | 'scenario' | 'options' | 'limits'>;

interface Row {
  start: number;
  end: number;
  id: string;
  verdict: string;
}

/** Opens the index, brings it up to date, and closes it after `read`. A damaged one is made anew. */
export function readResults<T>(store: Store, read: (results: Results) => T): T {
  const attempt = (index: string) => {
    // Asked on both sides of the reading, since a plan may begin or end during it.
    const liveBefore = store.live.liveIds();
    const sql = openSql(index);
    try {
      createTables(sql);
      for (const table of TABLES) catchUp(sql, table, store.files[table], store.warn);
      return read(new Results(store, sql, liveBefore));
    } finally {
      sql.close();
    }
  };
  // A folder that was never played into gets no file: nothing there would hide it from git.
  const ours = existsSync(store.buildsDir) || existsSync(join(store.dir, 'runs.jsonl'));
  const file = join(store.dir, INDEX_FILE);
  for (let tries = ours && isWritable(store.dir) ? 2 : 0; tries > 0; tries--) {
    try {
      return attempt(file);
    } catch (error) {
      if (!isSqlError(error)) throw error;
      for (const path of [file, `${file}-journal`]) rmSync(path, { force: true });
    }
  }
  // The records are the truth, so no trouble with the index may keep them from a reader.
  return attempt(':memory:');
}

function isWritable(dir: string): boolean {
  try {
    accessSync(dir, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Lookups in the store. */
export class Results {
  private readonly store: Store;
  private readonly sql: Sql;

  private readonly liveIds: Set<string>;

  constructor(store: Store, sql: Sql, liveBefore: Set<string>) {
    this.liveIds = new Set([...liveBefore, ...store.live.liveIds()]);
    this.store = store;
    this.sql = sql;
  }

  /** Whether a process was playing this plan, comparison or sweep when the files were read. */
  isLive(id: string): boolean {
    return this.liveIds.has(id);
  }

  /** Newest first. */
  page<T extends Table>(table: T, filter: Filter, limit: number, offset = 0): Entries[T][] {
    const [where, values] = conditions(filter);
    const query = `select * from ${table} where ${where} order by start desc limit ? offset ?`;
    return this.sql.all<Row>(query, ...values, limit, offset).map((row) => this.read(table, row));
  }

  /** By its exact id. */
  get<T extends Table>(table: T, id: string): Entries[T] | undefined {
    const [row] = this.sql.all<Row>(`select * from ${table} where id = ?`, id);
    return row && this.read(table, row);
  }

  countRunsOf(planId: string): number {
    const query = 'select count(*) as runs from runs where plan = ?';
    return this.sql.all<{ runs: number }>(query, planId)[0]?.runs ?? 0;
  }

  /** In seed order, with every run of a repeated seed. */
  *everyRunOf(planId: string): Generator<RunRecord> {
    // One row of offsets, since a million rows as objects would fill the heap.
    const query = `select json_group_array(start) as starts from
      (select start from runs where plan = ? order by seed, scenario, startedAt, id)`;
    const [found] = this.sql.all<{ starts: string }>(query, planId);
    const starts: number[] = JSON.parse(found?.starts ?? '[]');
    const page = `select runs.* from json_each(?) as wanted
      join runs on runs.start = wanted.value order by wanted.key`;
    for (let at = 0; at < starts.length; at += ROWS_PER_READ) {
      const wanted = JSON.stringify(starts.slice(at, at + ROWS_PER_READ));
      for (const row of this.sql.all<Row>(page, wanted)) yield this.read('runs', row);
    }
  }

  /** A plan's records in seed order: the last one for each seed, or all of an imported plan. */
  *runsOf(planId: string): Generator<RunRecord> {
    if (this.get('plans', planId)?.imported) return yield* this.everyRunOf(planId);
    const query =
      'select max(start) as start, end, id, verdict from runs where plan = ? group by seed order by seed';
    for (const row of this.sql.all<Row>(query, planId)) yield this.read('runs', row);
  }

  /** By seed, the stored runs that playing this setup again would only repeat. */
  reusable(
    like: Playable,
    firstSeed: number,
    total: number,
    node = process.version,
  ): Map<number, RunRecord> {
    const query =
      'select * from runs indexed by runs_seed where seed >= ? and seed < ? and build = ? and scenario = ?';
    const wanted = hash([like.options, { ...like.limits }]);
    const found = new Map<number, RunRecord>();
    for (const row of this.sql.all<Row>(
      query,
      firstSeed,
      firstSeed + total,
      like.build,
      like.scenario,
    )) {
      const run = this.read('runs', row);
      const machineBound =
        run.verdict === 'hung' || run.verdict === 'aborted' || run.fault?.kind === 'memory';
      if (machineBound || run.node !== node || hash([run.options, { ...run.limits }]) !== wanted)
        continue;
      // The long lists are of no use in a count.
      found.set(run.seed, { ...run, events: [], timeline: [], diagnostics: null, log: undefined });
    }
    return found;
  }

  scenarios(): string[] {
    const query = 'select distinct scenario from runs union select scenario from plans';
    return this.sql.all<{ scenario: string }>(query).map((row) => String(row.scenario));
  }

  /** When each build was last played, by hash. */
  buildUses(): Map<string, string> {
    const rows = this.sql.all<{ build: string; at: string }>(
      `select build, max(startedAt) as at from
        (select build, startedAt from runs union all select build, startedAt from plans) group by build`,
    );
    return new Map(rows.map(({ build, at }) => [build, at]));
  }

  findRun(typed: string): RunRecord {
    return this.find(typed, ['runs']).entry;
  }

  findPlan(typed: string): PlanRecord {
    return this.find(typed, ['plans']).entry;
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
      this.page(table, {}, 1).map((entry) => ({ table, entry })),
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
      return `There is no ${what} in ${this.store.dir} yet. Play one with \`runback ${command}\`, or pass --results DIR.`;
    }
    const start = nearest(prefix, ['last', ...ids.map((id) => id.slice(0, prefix.length))]);
    const meant = start === 'last' ? start : ids.find((id) => id.startsWith(start as string));
    return `No ${what} has the id "${typed}". Did you mean "${meant}"? \`runback history\` lists them.`;
  }

  private read<T extends Table>(table: T, { start, end, id, verdict }: Row): Entries[T] {
    const file = this.store.files[table];
    try {
      const entry = JSON.parse(toText(readRange(file, start, end)).trim());
      const fits = entry.id === id && entry[table === 'runs' ? 'verdict' : 'state'] === verdict;
      if (fits && !badKey(table, entry)) return entry;
    } catch {
      // As below.
    }
    // The file was edited in a way that the index did not notice.
    throw Object.assign(new Error(`The index does not fit ${file}`), { code: 'SQLITE_CORRUPT' });
  }
}

function conditions({ scenario, verdict, plan }: Filter): [string, SqlValue[]] {
  const given = Object.entries({ scenario, verdict, plan }).filter(
    ([, value]) => value !== undefined,
  );
  return [
    ['1', ...given.map(([column]) => `${column} is ?`)].join(' and '),
    given.map(([, value]) => value as string),
  ];
}
