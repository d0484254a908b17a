// This is the only module that knows the SQLite driver.
import Database from 'libsql';

/** libsql aborts the whole process when it is handed a boolean or a Buffer. */
export type SqlValue = string | number | null;

export type Sql = ReturnType<typeof openSql>;

/** The journal mode is the default, since this SQLite predates a fix for WAL corruption. */
export function openSql(file: string) {
  const database = new Database(file, { timeout: 60_000 });
  const prepared = new Map<string, Database.Statement>();
  const prepare = (text: string) => {
    if (!prepared.has(text)) prepared.set(text, database.prepare(text));
    return prepared.get(text) as Database.Statement;
  };
  return {
    exec: (statements: string) => void database.exec(statements),
    all: <Row>(query: string, ...values: SqlValue[]) => prepare(query).all(values) as Row[],
    run: (statement: string, ...values: SqlValue[]) => void prepare(statement).run(values),
    /** Takes the write lock first, so that two writers wait in turn and never deadlock. */
    transaction: <T>(work: () => T): T => database.transaction(work).immediate(),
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

/** The driver gives no code to a file that it cannot open. */
export function isSqlError(error: unknown): boolean {
  const { code, message } = error as { code?: unknown; message?: unknown };
  return String(code).startsWith('SQLITE_') || String(message).startsWith('ConnectionFailed');
}
