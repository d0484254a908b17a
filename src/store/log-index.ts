// The index says where each line of a log lies. Writers never touch it: a reader first indexes
// whatever was appended since, and starts over if the file was edited.

import { statSync } from 'node:fs';
import { fileError } from '../errors.js';
import { hash } from '../state/hash.js';
import { BLOCK_BYTES, blockOf, noteSpans, SPAN_TABLE } from './blocks.js';
import { COLUMNS } from './digest.js';
import { DigestReader } from './digest-reader.js';
import { readRange } from './files.js';
import { filterIndexes } from './filter.js';
import type { Sql, SqlValue } from './sqlite.js';
import type { Store } from './store.js';
import { TABLES, type Table } from './tables.js';
import { addTraits, TRAIT_TABLES } from './trait-tables.js';

/** Each commit writes most pages of the index of ids anew, since ids are random. */
const BLOCKS_PER_TRANSACTION = 16;
const CACHE_KB = 65_536;
const ROWS_PER_INSERT = 200;
/** A backlog of this size is worth a thread, and a word of progress. */
const LONG_BACKLOG_BYTES = 3 * BLOCK_BYTES;
const MAX_WARNINGS = 5;

export const INDEX_FILE = 'index-7.sqlite';

export function createTables(sql: Sql): void {
  // Without recursive triggers, a replaced row fires none.
  sql.exec(`pragma synchronous = off; pragma recursive_triggers = on;
    pragma cache_size = -${CACHE_KB}`);
  if (sql.all("select 1 from sqlite_master where name = 'logs'").length > 0) return;
  sql.transaction(() => {
    for (const table of TABLES) {
      sql.exec(`
        create table if not exists ${table} (
          start integer primary key, end integer, id text unique, plan text, scenario text,
          verdict text, build text, seed integer, startedAt text, at integer);
        ${filterIndexes(table)}`);
    }
    sql.exec(SPAN_TABLE);
    sql.exec(TRAIT_TABLES);
    sql.exec(
      `create index if not exists runs_seed on runs (seed);
      create table if not exists logs (name text primary key, end, lines, mark, size, modified)`,
    );
  });
}

interface LogPosition {
  end: number;
  lines: number;
}

interface Indexed extends LogPosition {
  /** The mark hashes the file's inode, and the bytes at both ends of what is indexed. */
  mark: string;
  size: number;
  modified: number;
}

export function catchUp(sql: Sql, table: Table, store: Store): void {
  const file = store.files[table];
  const { size } = statOf(file);
  const first = stillIndexed(sql, table, file)?.end;
  if (first === size) return;
  const total = size - (first ?? 0);
  const isLong = total >= LONG_BACKLOG_BYTES;
  const report = (done: number) => isLong && store.onIndexing?.({ done, total });
  const tell = (message: string) => store.warn({ code: 'torn_line', message });
  const reader = new DigestReader(table, file);
  let skipped = 0;
  /** Says whether it reached the end of the file. */
  const indexBlocks = (): boolean => {
    // Another reader may have done the work while this one waited for the lock.
    const at = stillIndexed(sql, table, file);
    if (!at) sql.run(`delete from ${table}`);
    const { size, modified } = statOf(file);
    let { end, lines } = at ?? { end: 0, lines: 0 };
    // What was read ahead of an edit is void.
    if (!at) reader.close();
    if (size - end >= LONG_BACKLOG_BYTES) reader.readAhead(end);
    let isLast = false;
    for (let blocks = 0; blocks < BLOCKS_PER_TRANSACTION && !isLast; blocks++) {
      if (end < size) report(Math.max(0, Math.min(total - 1, end - (first ?? 0))));
      const digest = reader.read(end);
      for (const [line, problem] of digest.skipped) {
        if (skipped++ < MAX_WARNINGS)
          tell(`Line ${lines + line} of ${file} ${problem}, and is skipped.`);
      }
      if (table === 'runs') addTraits(sql, blockOf(end), digest.traits);
      insertEntries(sql, table, digest.values);
      ({ end, isLast } = digest);
      lines += digest.lines;
    }
    if (table === 'runs') noteSpans(sql, at?.end ?? 0);
    const seen = [end, lines, markOf(file, end), size, modified];
    sql.run('insert or replace into logs values (?, ?, ?, ?, ?, ?)', table, ...seen);
    return isLast;
  };
  try {
    while (!sql.transaction(indexBlocks));
  } finally {
    reader.close();
  }
  report(total);
  if (skipped > MAX_WARNINGS) tell(`In all, ${skipped} lines of ${file} are skipped.`);
}

/** Returns how far the index reaches, or `undefined` if the file was edited. */
function stillIndexed(sql: Sql, table: Table, file: string): LogPosition | undefined {
  const [at] = sql.all<Indexed>('select * from logs where name = ?', table);
  if (!at) return undefined;
  const { size, modified } = statOf(file);
  const edited = size < at.size || (size === at.size && modified !== at.modified);
  return edited || at.mark !== markOf(file, at.end) ? undefined : at;
}

/** The last line for an id wins. */
function insertEntries(sql: Sql, table: Table, values: SqlValue[]): void {
  const row = `(${Array(COLUMNS).fill('?')})`;
  for (let at = 0; at < values.length; at += COLUMNS * ROWS_PER_INSERT) {
    const batch = values.slice(at, at + COLUMNS * ROWS_PER_INSERT);
    const rows = batch.length / COLUMNS;
    const into = `into ${table} values ${Array(rows).fill(row)}`;
    // A statement that might replace a run, and so fire a trigger, takes a quarter longer.
    sql.run(`insert or ignore ${into}`, ...batch);
    const [found] = sql.all<{ added: number }>('select changes() as added');
    if (found?.added !== rows) sql.run(`insert or replace ${into}`, ...batch);
  }
}

function statOf(file: string) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw fileError(`${file} is a folder. Records need a file there.`);
  return { size: stats?.size ?? 0, modified: stats?.mtimeMs ?? 0, inode: stats?.ino };
}

function markOf(file: string, end: number): string {
  const { inode } = statOf(file);
  if (end === 0 || inode === undefined) return '';
  const ends = [
    readRange(file, 0, Math.min(end, 512)),
    readRange(file, Math.max(0, end - 512), end),
  ];
  return hash([inode, ...ends.map((bytes) => bytes.toString('latin1'))]);
}
