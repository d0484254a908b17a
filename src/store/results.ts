import { accessSync, constants, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../errors.js';
import { nearest } from '../game/nearest.js';
import type { RunRecord } from '../play/record.js';
import { readRange, toText } from './files.js';
import { catchUp, createTables, INDEX_FILE, type Table } from './log-index.js';
import type { PlanRecord } from './plan-record.js';
import { badKey } from './shape.js';
import { isSqlError, openSql, type Sql, type SqlValue } from './sqlite.js';
import type { Store } from './store.js';

interface Entries {
  runs: RunRecord;
  plans: PlanRecord;
}

export type Found = { run: RunRecord; plan?: undefined } | { run?: undefined; plan: PlanRecord };

export interface Filter {
  scenario?: string;
  /** A run's verdict, or a plan's state. */
  verdict?: string;
  plan?: string;
}

interface Row {
  start: number;
  end: number;
  id: string;
  verdict: string;
}

/** Opens the index, brings it up to date, and closes it after `read`. A damaged one is made anew. */
export function readResults<T>(store: Store, read: (results: Results) => T): T {
  const attempt = (index: string) => {
    const sql = openSql(index);
    try {
      createTables(sql);
      catchUp(sql, 'runs', store.runsFile, store.warn);
      catchUp(sql, 'plans', store.plansFile, store.warn);
      return read(new Results(store, sql));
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

  constructor(store: Store, sql: Sql) {
    this.store = store;
    this.sql = sql;
  }

  /** Newest first. */
  page<T extends Table>(table: T, filter: Filter, limit: number, offset = 0): Entries[T][] {
    const [where, values] = conditions(filter);
    const query = `select * from ${table} where ${where} order by start desc limit ? offset ?`;
    return this.sql.all<Row>(query, ...values, limit, offset).map((row) => this.read(table, row));
  }

  /** A plan's records in seed order, the last one for each seed. */
  *runsOf(planId: string): Generator<RunRecord> {
    const query =
      'select max(start) as start, end, id, verdict from runs where plan = ? group by seed order by seed';
    for (const row of this.sql.all<Row>(query, planId)) yield this.read('runs', row);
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
    return this.find(typed, ['runs']).run as RunRecord;
  }

  findPlan(typed: string): PlanRecord {
    return this.find(typed, ['plans']).plan as PlanRecord;
  }

  /** `typed` is an id, a prefix of just one, or `last`. */
  find(typed: string, tables: Table[] = ['runs', 'plans']): Found {
    if (typeof typed !== 'string' || typed.trim() === '') {
      throw usageError('An id is needed: all of one, its start, or "last".');
    }
    const prefix = typed.trim().toLowerCase();
    const matches =
      prefix === 'last'
        ? this.last(tables)
        : tables.flatMap((table) => this.matching(table, prefix));
    const exact = matches.find((found) => idOf(found) === prefix);
    if (exact || matches.length === 1) return exact ?? (matches[0] as Found);
    if (matches.length > 1) {
      const ids = matches.slice(0, 5).map(idOf).join(', ');
      throw usageError(`"${typed}" starts more than one id: ${ids}. Type more of it.`);
    }
    throw usageError(this.describeMiss(typed, prefix, tables));
  }

  private matching(table: Table, prefix: string): Found[] {
    const query = `select * from ${table} where id >= ? and id < ? order by id limit 5`;
    return this.sql
      .all<Row>(query, prefix, `${prefix}\u{10ffff}`)
      .map((row) =>
        table === 'runs' ? { run: this.read(table, row) } : { plan: this.read(table, row) },
      );
  }

  /** What the last command made: a plan, if the last run was part of one. */
  private last(tables: Table[]): Found[] {
    const [run] = tables.includes('runs') ? this.page('runs', {}, 1) : [];
    const [plan] = tables.includes('plans') ? this.page('plans', {}, 1) : [];
    if (plan && (!run || run.planId || run.startedAt < plan.startedAt)) return [{ plan }];
    return run ? [{ run }] : [];
  }

  private describeMiss(typed: string, prefix: string, tables: Table[]): string {
    const what = tables.map((table) => table.slice(0, -1)).join(' or ');
    const other = tables.includes('runs') ? 'plans' : 'runs';
    const [wrongKind] = tables.length === 1 ? this.matching(other, prefix) : [];
    if (wrongKind?.plan) {
      return `${typed} is a plan, and this needs a run. List its runs: runback history --plan ${typed}`;
    }
    if (wrongKind) return `${typed} is a run, and this needs a plan.`;
    const ids = tables
      .flatMap((table) =>
        this.sql.all<{ id: string }>(`select id from ${table} order by start desc limit 20000`),
      )
      .map(({ id }) => id);
    if (ids.length === 0) {
      return `There is no ${what} in ${this.store.dir} yet. Play one with \`runback start\`, or pass --results DIR.`;
    }
    const start = nearest(prefix, ['last', ...ids.map((id) => id.slice(0, prefix.length))]);
    const meant = start === 'last' ? start : ids.find((id) => id.startsWith(start as string));
    return `No ${what} has the id "${typed}". Did you mean "${meant}"? \`runback history\` lists them.`;
  }

  private read<T extends Table>(table: T, { start, end, id, verdict }: Row): Entries[T] {
    const file = table === 'runs' ? this.store.runsFile : this.store.plansFile;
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

function idOf(found: Found): string {
  return (found.run ?? found.plan).id;
}

function conditions({ scenario, verdict, plan }: Filter): [string, SqlValue[]] {
  const given = Object.entries({ scenario, verdict, plan }).filter(
    ([, value]) => value !== undefined,
  );
  return [
    ['1', ...given.map(([column]) => `${column} = ?`)].join(' and '),
    given.map(([, value]) => value as string),
  ];
}
