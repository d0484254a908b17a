// Where each line of runs.jsonl and plans.jsonl lies. Writers never touch it: a reader first
// indexes whatever was appended since, and starts over if the file is no longer the one it knew.
import { existsSync, statSync } from 'node:fs';
import { fileError, type Warning } from '../errors.js';
import { SCHEMA } from '../play/record.js';
import { hash } from '../state/hash.js';
import { isObject } from '../state/json.js';
import { type Line, readLines, readRange, toText } from './files.js';
import type { Sql, SqlValue } from './sqlite.js';

export type Table = 'runs' | 'plans';

const TABLES: Table[] = ['runs', 'plans'];
const LINES_PER_TRANSACTION = 50_000;
const ROWS_PER_INSERT = 200;
const MAX_WARNINGS = 5;

export const INDEX_FILE = 'index-1.sqlite';

export function createTables(sql: Sql): void {
  sql.exec('pragma synchronous = off');
  if (sql.all("select 1 from sqlite_master where name = 'logs'").length > 0) return;
  sql.transaction(() => {
    for (const table of TABLES) {
      sql.exec(`
        create table if not exists ${table} (
          start integer primary key, end integer, id text unique, plan text, scenario text,
          verdict text, build text, seed integer, startedAt text);
        create index if not exists ${table}_plan on ${table} (plan);
        create index if not exists ${table}_scenario on ${table} (scenario);
        create index if not exists ${table}_verdict on ${table} (verdict);`);
    }
    sql.exec('create table if not exists logs (name text primary key, end, lines, mark)');
  });
}

interface Position {
  end: number;
  lines: number;
  /** A hash of the bytes at both ends of what is indexed. */
  mark: string;
}

export function catchUp(sql: Sql, table: Table, file: string, warn: (warning: Warning) => void) {
  const size = existsSync(file) ? statSync(file).size : 0;
  const known = () => {
    const [at] = sql.all<Position>('select end, lines, mark from logs where name = ?', table);
    return at && at.end <= size && at.mark === markOf(file, at.end) ? at : undefined;
  };
  if (known()?.end === size) return;
  let skipped = 0;
  const skip = (number: number, { terminated }: Line) => {
    if (skipped++ >= MAX_WARNINGS) return;
    const what = terminated ? 'is torn or is not a record' : 'is torn';
    warn({ code: 'torn_line', message: `Line ${number} of ${file} ${what}, and is skipped.` });
  };
  for (let done = false; !done; ) {
    done = sql.transaction(() => {
      // Read again under the lock: another reader may have done the work, on a longer file.
      const [other] = sql.all<Position>('select end, lines, mark from logs where name = ?', table);
      const at = other && other.mark === markOf(file, other.end) ? other : undefined;
      if (!at) sql.run(`delete from ${table}`);
      return indexLines(sql, table, file, at ?? { end: 0, lines: 0 }, skip);
    });
  }
}

/** Says whether it reached the end of the file. */
function indexLines(
  sql: Sql,
  table: Table,
  file: string,
  from: Omit<Position, 'mark'>,
  skip: (number: number, line: Line) => void,
): boolean {
  let { end, lines } = from;
  let rows: SqlValue[][] = [];
  const flush = () => {
    const marks = rows.map(() => '(?, ?, ?, ?, ?, ?, ?, ?, ?)');
    if (rows.length > 0) sql.run(`insert or replace into ${table} values ${marks}`, ...rows.flat());
    rows = [];
  };
  let done = true;
  for (const line of readLines(file, end)) {
    const text = toText(line.bytes);
    const row = toRow(text, line, file);
    if (row) rows.push(row);
    else if (text.trim() !== '') skip(lines + 1, line);
    // An unfinished line may still be growing, so it is read again next time.
    if (!line.terminated) break;
    end = line.end;
    if (rows.length >= ROWS_PER_INSERT) flush();
    if (++lines - from.lines >= LINES_PER_TRANSACTION) {
      done = false;
      break;
    }
  }
  flush();
  sql.run('insert or replace into logs values (?, ?, ?, ?)', table, end, lines, markOf(file, end));
  return done;
}

function toRow(text: string, { start, end }: Line, file: string): SqlValue[] | undefined {
  let entry: unknown;
  try {
    entry = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!isObject(entry) || typeof entry.schema !== 'number') return undefined;
  if (entry.schema > SCHEMA) {
    throw fileError(
      `${file} holds schema ${entry.schema}, and this Runback reads up to ${SCHEMA}. Upgrade Runback.`,
    );
  }
  const { id, planId, scenario, verdict = entry.state, build, seed, startedAt } = entry;
  if (typeof id !== 'string' || typeof verdict !== 'string') return undefined;
  const column = (value: unknown) =>
    typeof value === 'string' || typeof value === 'number' ? value : null;
  return [start, end, ...[id, planId, scenario, verdict, build, seed, startedAt].map(column)];
}

function markOf(file: string, end: number): string {
  if (end === 0 || !existsSync(file)) return '';
  const ends = [
    readRange(file, 0, Math.min(end, 512)),
    readRange(file, Math.max(0, end - 512), end),
  ];
  return hash(ends.map((bytes) => bytes.toString('latin1')));
}
