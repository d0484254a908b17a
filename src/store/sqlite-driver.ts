// This is the only module that knows the SQLite drivers.
import { createRequire } from 'node:module';
import { fileError } from '../errors.js';

/** Both drivers have these calls. */
export interface Database {
  exec(statements: string): unknown;
  prepare(text: string): Statement;
  close(): unknown;
}

export interface Statement {
  all(...values: unknown[]): unknown[];
  run(...values: unknown[]): unknown;
}

type Host = Pick<NodeJS.Process, 'platform' | 'arch' | 'version' | 'getBuiltinModule'>;

/** libsql has no binary for Windows on ARM, and Node 20 has no SQLite of its own. */
export function openDatabase(file: string, host: Host = process): Database {
  if (host.platform === 'win32' && host.arch === 'arm64') return openBuiltIn(file, host);
  const require = createRequire(import.meta.url);
  const Libsql: typeof import('libsql') = require('libsql');
  const database = new Libsql(file);
  return {
    exec: (statements) => database.exec(statements),
    close: () => database.close(),
    prepare(text) {
      const statement = database.prepare(text);
      // libsql takes a lone null for an object of named values, so it gets a list.
      return {
        all: (...values) => statement.all(values),
        run: (...values) => statement.run(values),
      };
    },
  };
}

function openBuiltIn(file: string, host: Host): Database {
  const { emitWarning } = process;
  // Node 22 warns that the module is experimental, which a user can do nothing about.
  process.emitWarning = () => {};
  const sqlite = host.getBuiltinModule('node:sqlite') as
    | { DatabaseSync: new (file: string) => Database }
    | undefined;
  process.emitWarning = emitWarning;
  if (sqlite) return new sqlite.DatabaseSync(file);
  throw fileError(
    `On Windows on ARM, reading results needs Node 22.13 or later, and this is ${host.version}. Upgrade Node.`,
  );
}

/** libsql gives no code to a file that it cannot open. */
export function isSqlError(error: unknown): boolean {
  const { code, message } = error as { code?: unknown; message?: unknown };
  return /^(ERR_)?SQLITE_/.test(String(code)) || String(message).startsWith('ConnectionFailed');
}
