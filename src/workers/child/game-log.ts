import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { types } from 'node:util';
import type { LogLine } from '../../formats/run-record.js';
import type { CallState } from '../../play/call-state.js';
import type { LoggedError } from '../../play/symptoms/logged-errors.js';
import type { LogEntry } from '../../runtimes/remote/protocol.js';
import { LogTail } from '../log-tail.js';

const LEVELS = ['error', 'warn', 'log', 'info', 'debug', 'trace', 'dir'] as const;
/** Node prints its own warnings through the console, once in a process. */
const NODE_WARNING = `(node:${process.pid})`;

/** Takes over `console` and the standard streams, and stamps what the game writes with its tick. */
export class GameLog {
  onLine: ((line: LogLine) => void) | undefined;
  onError: ((logged: LoggedError) => void) | undefined;
  /** What the game writes meanwhile is dropped. */
  isMuted = false;
  private lastText = '';
  private readonly calls: CallState;
  private lines = new LogTail();

  constructor(calls: CallState) {
    this.calls = calls;
    const [stdout, stderr] = [this.stream('log'), this.stream('error')];
    Object.assign(console, new Console({ stdout, stderr, colorMode: false, ignoreErrors: false }));
    for (const level of LEVELS) this.watchForErrors(level);
    Object.defineProperty(process, 'stdout', { value: stdout, configurable: true });
    Object.defineProperty(process, 'stderr', { value: stderr, configurable: true });
  }

  begin(): void {
    this.lines = new LogTail();
  }

  /** Gives the last lines since `begin`. */
  end(): LogTail {
    this.onLine = undefined;
    this.onError = undefined;
    this.isMuted = false;
    return this.lines;
  }

  /** Takes a line that the game wrote in another process. */
  readonly addRemote = ({ log, level = 'log', error }: LogEntry): void => {
    this.add(level, log);
    if (error && !this.isMuted)
      this.onError?.({ error: undefined, text: error.message, callStack: () => error.stack });
  };

  private watchForErrors(level: (typeof LEVELS)[number]): void {
    const methods: Record<typeof level, (...args: unknown[]) => void> = console as never;
    const write = methods[level];
    methods[level] = (...args: unknown[]) => {
      write(...args);
      if (!this.onError || this.isMuted) return;
      const error = findError(args);
      const text = this.lastText;
      if (error || (level === 'error' && !text.startsWith(NODE_WARNING)))
        this.onError({ error, text, callStack: () => String(new Error().stack) });
    };
  }

  private stream(level: string): Writable {
    const stream = new Writable();
    // A write skips the stream's own queue, which grows until the event loop gets a turn.
    stream.write = (chunk: unknown, ...rest: unknown[]) => {
      const text = chunk instanceof Uint8Array ? Buffer.from(chunk).toString() : String(chunk);
      this.add(level, text.replace(/\n$/, ''));
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
    return stream;
  }

  private add(level: string, text: string): void {
    if (this.isMuted) return;
    this.lastText = text;
    const line = { tick: this.calls.tick, level, text };
    this.lines.add(line);
    this.onLine?.(line);
  }
}

/** Finds an Error among the arguments, or in a field of one, as in `console.warn({ error })`. */
function findError(args: unknown[]): Error | undefined {
  const isError = (value: unknown): value is Error =>
    types.isNativeError(value) || value instanceof Error;
  // A getter is the game's code, and is not called.
  const fieldsOf = (arg: unknown) =>
    typeof arg === 'object' && arg !== null && Object.getPrototypeOf(arg) === Object.prototype
      ? Object.values(Object.getOwnPropertyDescriptors(arg)).map(({ value }) => value)
      : [];
  return args.find(isError) ?? args.flatMap(fieldsOf).find(isError);
}
