import { existsSync, rmSync, truncateSync } from 'node:fs';
import { openDatabase, type Statement } from './sqlite-driver.js';

/** libsql aborts the whole process when it is handed a boolean or a Buffer. */
export type SqlValue = string | number | null;

export type Sql = ReturnType<typeof openSql>;

/** The journal mode is the default, since this SQLite predates a fix for WAL corruption. */
export function openSql(file: string) {
  const database = openDatabase(file);
  database.exec('pragma busy_timeout = 60000');
  const prepared = new Map<string, Statement>();
  const prepare = (text: string) => {
    if (!prepared.has(text)) prepared.set(text, database.prepare(text));
    return prepared.get(text) as Statement;
  };
  return {
    exec: (statements: string) => void database.exec(statements),
    all: <Row>(query: string, ...values: SqlValue[]) => prepare(query).all(...values) as Row[],
    run: (statement: string, ...values: SqlValue[]) => void prepare(statement).run(...values),
    /** Takes the write lock first, so that two writers wait in turn and never deadlock. */
    transaction<T>(work: () => T): T {
      database.exec('begin immediate');
      try {
        const result = work();
        database.exec('commit');
        return result;
      } catch (error) {
        database.exec('rollback');
        throw error;
      }
    },
    close: () => void database.close(),
  };
}

const ROWS_PER_INSERT = 200;

/** A row replaces any that has its key. */
export function insertRows(sql: Sql, table: string, rows: SqlValue[][]): void {
  for (let at = 0; at < rows.length; at += ROWS_PER_INSERT) {
    const batch = rows.slice(at, at + ROWS_PER_INSERT);
    const marks = batch.map((row) => `(${row.map(() => '?')})`);
    sql.run(`insert or replace into ${table} values ${marks}`, ...batch.flat());
  }
}

/** Makes way for a new database. An empty file is one. */
export function discardDatabase(file: string, platform: string = process.platform): void {
  for (const path of [file, `${file}-journal`].filter((it) => existsSync(it))) {
    // libsql keeps a closed file open until its statements are collected, and Windows will not delete it.
    if (platform === 'win32') truncateSync(path);
    else rmSync(path, { force: true });
  }
}
