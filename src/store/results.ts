import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { badKey } from '../formats/check-record.js';
import { isImportedPlan } from '../formats/imported.js';
import type { PlanRecord, Summary } from '../formats/plan-record.js';
import { type RunRecord, VERDICTS } from '../formats/run-record.js';
import { readRange, toText } from './files.js';
import { type Filter, type Row, selection } from './filter.js';
import { findById } from './find-by-id.js';
import { catchUp, createTables, INDEX_FILE } from './log-index.js';
import { discardDatabase, openSql, type Sql } from './sqlite.js';
import { isSqlError } from './sqlite-driver.js';
import type { Store } from './store.js';
import { type Entries, type Found, TABLES, type Table } from './tables.js';
import { TraitIndex } from './trait-index.js';
import { type TraitFilter, traitsWanted } from './traits.js';

const ROWS_PER_READ = 5000;

/** As in `runsOf`, an aborted run is no longer one of its plan's once its seed is played again. */
const NOT_SUPERSEDED = `(verdict <> 'aborted' or not exists (select 1 from runs as later indexed by runs_seed
  where later.seed = runs.seed and later.start > runs.start and later.plan = runs.plan))`;

/** Opens the index, brings it up to date, and closes it after `read`. A damaged one is made anew. */
export function readResults<T>(store: Store, read: (results: Results) => T): T {
  for (let tries = triesOnDisk(store); ; tries--) {
    try {
      const { results, sql } = openIndex(store, tries);
      try {
        return read(results);
      } finally {
        sql.close();
      }
    } catch (error) {
      dropDamagedIndex(store, error, tries);
    }
  }
}

/** As `readResults`, for a reader that pauses. */
export async function readResultsAsync<T>(
  store: Store,
  read: (results: Results) => Promise<T>,
): Promise<T> {
  for (let tries = triesOnDisk(store); ; tries--) {
    try {
      const { results, sql } = openIndex(store, tries);
      return await read(results).finally(sql.close);
    } catch (error) {
      dropDamagedIndex(store, error, tries);
    }
  }
}

/** A folder that was never played into gets no file: nothing there would hide it from git. */
function triesOnDisk(store: Store): number {
  const ours = existsSync(store.buildsDir) || existsSync(join(store.dir, 'runs.jsonl'));
  return ours && isWritable(store.dir) ? 2 : 0;
}

/** The records are the truth, so with no tries left they are indexed in memory. */
function openIndex(store: Store, tries: number): { results: Results; sql: Sql } {
  // The live ids are read before and after, since a plan may begin or end meanwhile.
  const liveBefore = store.live.liveIds();
  const sql = openSql(tries > 0 ? join(store.dir, INDEX_FILE) : ':memory:');
  try {
    createTables(sql);
    for (const table of TABLES) catchUp(sql, table, store);
    return { results: new Results(store, sql, liveBefore), sql };
  } catch (error) {
    sql.close();
    throw error;
  }
}

/** Throws the error again unless a new index could mend it. */
function dropDamagedIndex(store: Store, error: unknown, tries: number): void {
  if (tries === 0 || !isSqlError(error)) throw error;
  discardDatabase(join(store.dir, INDEX_FILE));
}

function isWritable(dir: string): boolean {
  try {
    accessSync(dir, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export class Results {
  readonly traits: TraitIndex;
  private readonly store: Store;
  private readonly sql: Sql;
  private readonly liveIds: Set<string>;

  constructor(store: Store, sql: Sql, liveBefore: Set<string>) {
    this.liveIds = new Set([...liveBefore, ...store.live.liveIds()]);
    this.store = store;
    this.sql = sql;
    this.traits = new TraitIndex(sql, (row) => this.read('runs', row));
  }

  /** Says whether a process was playing this plan, comparison or sweep when the files were read. */
  isLive(id: string): boolean {
    return this.liveIds.has(id);
  }

  /** The entry that was played last comes first, wherever an import has put it in the file. */
  page<T extends Table>(
    table: T,
    filter: Filter,
    limit: number,
    offset = 0,
    also = '1',
  ): Entries[T][] {
    const { from, where, values } = selection(table, filter);
    const query = `select * from ${from} where ${where} and ${also} order by at desc, start desc limit ? offset ?`;
    return this.sql.all<Row>(query, ...values, limit, offset).map((row) => this.read(table, row));
  }

  /** Unlike `page`, this filters by traits too. A plan's runs are those that its summary counts. */
  runs(filter: Filter & TraitFilter, limit: number, offset: number): RunRecord[] {
    if (traitsWanted(filter).length > 0) return this.traits.page(filter, limit, offset);
    const plan = filter.plan ? this.get('plans', filter.plan) : undefined;
    return this.page(
      'runs',
      filter,
      limit,
      offset,
      plan && !isImportedPlan(plan) ? NOT_SUPERSEDED : '1',
    );
  }

  /** The plan must not be an imported one, whose seeds may repeat. */
  verdictsOf(plan: string): Summary['verdicts'] {
    const counts = VERDICTS.map((verdict) => {
      const { from, where, values } = selection('runs', { plan, verdict });
      const query = `select count(*) as runs from ${from} where ${where} and ${NOT_SUPERSEDED}`;
      return [verdict, this.sql.all<{ runs: number }>(query, ...values)[0]?.runs];
    });
    return Object.fromEntries(counts.filter(([, runs]) => runs));
  }

  get<T extends Table>(table: T, id: string): Entries[T] | undefined {
    const [row] = this.sql.all<Row>(`select * from ${table} where id = ?`, id);
    return row && this.read(table, row);
  }

  countRunsOf(planId: string): number {
    const query = 'select count(*) as runs from runs where plan = ?';
    return this.sql.all<{ runs: number }>(query, planId)[0]?.runs ?? 0;
  }

  countFinished(planId: string, what: 'runs' | 'seeds'): number {
    const query = `select count(${what === 'runs' ? '*' : 'distinct seed'}) as found from runs
      where plan = ? and verdict <> 'aborted'`;
    return this.sql.all<{ found: number }>(query, planId)[0]?.found ?? 0;
  }

  /** Yields in seed order, with every run of a repeated seed. */
  everyRunOf(planId: string): Generator<RunRecord> {
    const query = 'select start from runs where plan = ? order by seed, scenario, startedAt, id';
    return this.runsAt(query, planId);
  }

  /** Yields each seed's last finished run in seed order, or every run of an imported plan. */
  runsOf(planId: string): Generator<RunRecord> {
    if (isImportedPlan(this.get('plans', planId) ?? {})) return this.everyRunOf(planId);
    const query = `select start, max((verdict <> 'aborted') * 1e15 + start) from runs
      where plan = ? group by seed order by seed`;
    return this.runsAt(query, planId);
  }

  private *runsAt(query: string, ...values: (string | number)[]): Generator<RunRecord> {
    // The offsets come in one row, since a million rows as objects would fill the heap.
    const [found] = this.sql.all<{ starts: string }>(
      `select json_group_array(start) as starts from (${query})`,
      ...values,
    );
    const starts: number[] = JSON.parse(found?.starts ?? '[]');
    const page = `select runs.* from json_each(?) as wanted
      join runs on runs.start = wanted.value order by wanted.key`;
    for (let at = 0; at < starts.length; at += ROWS_PER_READ) {
      const wanted = JSON.stringify(starts.slice(at, at + ROWS_PER_READ));
      for (const row of this.sql.all<Row>(page, wanted)) yield this.read('runs', row);
    }
  }

  runsOnSeeds(scenario: string, first: number, total: number): Generator<RunRecord> {
    const query = `select start from runs indexed by runs_seed
      where seed >= ? and seed < ? and scenario = ? order by start`;
    return this.runsAt(query, first, first + total, scenario);
  }

  scenarios(): string[] {
    // The query skips from one name to the next, where `distinct` would visit every run.
    const query = `with recursive played (scenario) as (select min(scenario) from runs union all
        select (select min(scenario) from runs where scenario > played.scenario)
        from played where scenario is not null)
      select scenario from played where scenario is not null union select scenario from plans order by 1`;
    return this.sql.all<{ scenario: string }>(query).map((row) => String(row.scenario));
  }

  /** Maps each build's hash to when it was last played. */
  buildUses(): Map<string, string> {
    const rows = this.sql.all<{ build: string; at: string }>(
      `select build, max(startedAt) as at from
        (select build, startedAt from runs union all select build, startedAt from plans
          union all select build, startedAt from explorations) group by build`,
    );
    return new Map(rows.map(({ build, at }) => [build, at]));
  }

  findRun(typed: string): RunRecord {
    return this.find(typed, ['runs']).entry;
  }

  findPlan(typed: string): PlanRecord {
    return this.find(typed, ['plans']).entry;
  }

  find<T extends Table>(typed: string, tables: readonly T[]): Found<T> {
    return findById(
      { sql: this.sql, dir: this.store.dir, read: this.read.bind(this) },
      typed,
      tables,
    );
  }

  private read<T extends Table>(table: T, { start, end, id, verdict }: Row): Entries[T] {
    const file = this.store.files[table];
    try {
      const entry = JSON.parse(toText(readRange(file, start, end)).trim());
      const fits = entry.id === id && entry[table === 'runs' ? 'verdict' : 'state'] === verdict;
      if (fits && !badKey(table, entry)) return entry;
    } catch {
      // The file was edited in a way that the index did not notice.
    }
    throw Object.assign(new Error(`The index does not fit ${file}`), { code: 'SQLITE_CORRUPT' });
  }
}
