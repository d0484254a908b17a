// The page's console is the run's log, and an error that nothing catches is its fault.
import { describeError } from '../../../play/faults.js';
import { isObject } from '../../../state/json.js';
import type { LogEntry } from '../../remote/protocol.js';
import type { PageLoop } from './page-loop.js';
import type { Win } from './patch.js';

const LEVELS = {
  log: 'log',
  info: 'log',
  debug: 'log',
  dir: 'log',
  warn: 'error',
  error: 'error',
  trace: 'error',
};
const MAX_LINE = 10_000;
const MAX_DEPTH = 2;
const MAX_ITEMS = 20;

const isError = (value: unknown): value is Error =>
  value instanceof Error ||
  /^\[object (Error|DOMException)]$/.test(Object.prototype.toString.call(value));

export function takeConsole(win: Win, write: (line: Omit<LogEntry, 'hook'>) => void): void {
  const console = win.console as unknown as Record<string, unknown>;
  // Whatever reached the browser's console would be sent to the driver, and kept in memory.
  for (const name of Object.keys(console))
    if (typeof console[name] === 'function') console[name] = () => {};
  for (const [name, level] of Object.entries(LEVELS)) {
    console[name] = (...args: unknown[]) => {
      const log = format(args).slice(0, MAX_LINE);
      const found = [...args, ...args.flatMap(plainFieldsOf)].find(isError);
      if (!found && name !== 'error') return write({ log, level });
      const stack = /\n {4}at /.test(found?.stack ?? '') ? found?.stack : new Error().stack;
      return write({
        log,
        level,
        error: { message: found ? describeError(found) : log, stack: String(stack) },
      });
    };
  }
  console.assert = (holds: unknown, ...args: unknown[]) =>
    holds || win.console.error('Assertion failed', ...args);
}

export function watchErrors(win: Win, loop: PageLoop): void {
  win.addEventListener('unhandledrejection', ({ reason }) => loop.fail(reason));
  win.addEventListener('error', ({ error, message, filename, lineno, colno, isTrusted }) => {
    // The browser reports a busy ResizeObserver in this way, which is no error of the game's.
    if (!isTrusted || message.startsWith('ResizeObserver loop')) return;
    // A syntax error has no frames, and only the event knows its place.
    if (isError(error) && !/\n {4}at /.test(error.stack ?? ''))
      error.stack = `${message}\n    at ${filename}:${lineno}:${colno}`;
    loop.fail(error ?? message);
  });
}

/** A getter is the game's code, and is not called. */
function fieldsOf(value: object): [string, unknown][] {
  return Object.keys(value)
    .slice(0, MAX_ITEMS)
    .map((key) => [key, Object.getOwnPropertyDescriptor(value, key)?.value]);
}

function plainFieldsOf(value: unknown): unknown[] {
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? fieldsOf(value).map(([, field]) => field) : [];
}

function format([first, ...rest]: unknown[]): string {
  const fill = (mark: string) => {
    if (rest.length === 0) return mark;
    const text = show(rest.shift());
    return mark === '%c' ? '' : text;
  };
  const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : show(first);
  return [start, ...rest.map((value) => show(value))].join(' ');
}

function show(value: unknown, depth = 0): string {
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value === 'string' && depth > 0) return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (isError(value)) return describeError(value);
  const isList = Array.isArray(value);
  const fields = depth < MAX_DEPTH ? fieldsOf(value) : [];
  if (fields.length === 0 && !isList) return `[${value.constructor?.name ?? 'Object'}]`;
  const items = fields.map(([key, field]) => (isList ? '' : `${key}: `) + show(field, depth + 1));
  if (isList && value.length > items.length) items.push('…');
  return isList ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
}
