// The index says where each line of a log lies. Writers never touch it: a reader first indexes
// whatever was appended since, and starts over if the file was edited.

import { statSync } from 'node:fs';
import { fileError, type Warning } from '../errors.js';
import { badKey } from '../formats/check-record.js';
import { hash } from '../state/hash.js';
import { isObject, tryParseJson } from '../state/json.js';
import { noteSpans, SPAN_TABLE } from './blocks.js';
import { type FileLine, isGrowing, readLines, readRange, toText } from './files.js';
import { filterIndexes } from './filter.js';
import { refuseNewer } from './schema-version.js';
import { insertRows, type Sql, type SqlValue } from './sqlite.js';
import { TABLES, type Table } from './tables.js';
import { TRAIT_TABLES } from './trait-index.js';

const LINES_PER_TRANSACTION = 50_000;
const MAX_WARNINGS = 5;

export const INDEX_FILE = 'index-6.sqlite';

export function createTables(sql: Sql): void {
  // Without recursive triggers, a replaced row fires none.
  sql.exec('pragma synchronous = off; pragma recursive_triggers = on');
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

type Skip = (lineNumber: number, problem: string) => void;

export function catchUp(sql: Sql, table: Table, file: string, warn: (warning: Warning) => void) {
  if (stillIndexed(sql, table, file)?.end === statOf(file).size) return;
  const tell = (message: string) => warn({ code: 'torn_line', message });
  let skipped = 0;
  const skip: Skip = (number, problem) => {
    if (skipped++ < MAX_WARNINGS) tell(`Line ${number} of ${file} ${problem}, and is skipped.`);
  };
  for (let done = false; !done; ) {
    done = sql.transaction(() => {
      // Another reader may have done the work while this one waited for the lock.
      const at = stillIndexed(sql, table, file);
      if (!at) sql.run(`delete from ${table}`);
      return indexLines(sql, table, file, at ?? { end: 0, lines: 0 }, skip);
    });
  }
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

/** Says whether it reached the end of the file. */
function indexLines(sql: Sql, table: Table, file: string, from: LogPosition, skip: Skip): boolean {
  const { size, modified } = statOf(file);
  let { end, lines } = from;
  const rows: SqlValue[][] = [];
  let done = true;
  for (const line of readLines(file, end)) {
    const text = toText(line.bytes).trim();
    const row = toRow(table, text, line, file);
    if (typeof row !== 'string') rows.push(row);
    else if (text !== '' && (line.terminated || !isGrowing(file, line.end))) skip(lines + 1, row);
    // An unfinished line may still be growing, so it is read again next time.
    if (!line.terminated) break;
    end = line.end;
    if (++lines - from.lines >= LINES_PER_TRANSACTION) {
      done = false;
      break;
    }
  }
  insertRows(sql, table, rows);
  if (table === 'runs') noteSpans(sql, from.end);
  const seen = [end, lines, markOf(file, end), size, modified];
  sql.run('insert or replace into logs values (?, ?, ?, ?, ?, ?)', table, ...seen);
  return done;
}

/** Returns a row, or what is wrong with the line. */
function toRow(table: Table, text: string, line: FileLine, file: string): SqlValue[] | string {
  const entry = tryParseJson(text);
  if (entry === undefined) return line.terminated ? 'is torn or is not JSON' : 'is torn';
  if (!isObject(entry) || typeof entry.schema !== 'number') return 'is not a record';
  refuseNewer(file, entry.schema);
  const bad = badKey(table, entry);
  if (bad) return `has no valid "${bad}"`;
  const { id, scenario, build = null, seed, startedAt } = entry;
  const verdict = table === 'runs' ? entry.verdict : entry.state;
  const whole = table === 'plans' ? entry.sweepId : entry.planId;
  const plan = typeof whole === 'string' ? whole : null;
  const at = Date.parse(startedAt as string) || 0;
  return [
    line.start,
    line.end,
    id,
    plan,
    scenario,
    verdict,
    build,
    seed,
    startedAt,
    at,
  ] as SqlValue[];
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
