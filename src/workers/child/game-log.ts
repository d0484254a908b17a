import { Console } from 'node:console';
import { Writable } from 'node:stream';
import type { LogLine } from '../../formats/run-record.js';
import type { CallState } from '../../play/call-state.js';
import { LogTail } from '../log-tail.js';

/** Takes over `console` and the standard streams, and stamps what the game writes with its tick. */
export class GameLog {
  onLine: ((line: LogLine) => void) | undefined;
  private readonly calls: CallState;
  private lines = new LogTail();

  constructor(calls: CallState) {
    this.calls = calls;
    const [stdout, stderr] = [this.stream('log'), this.stream('error')];
    Object.assign(console, new Console({ stdout, stderr, colorMode: false, ignoreErrors: false }));
    Object.defineProperty(process, 'stdout', { value: stdout, configurable: true });
    Object.defineProperty(process, 'stderr', { value: stderr, configurable: true });
  }

  begin(): void {
    this.lines = new LogTail();
  }

  /** Gives the last lines since `begin`. */
  end(): LogLine[] {
    this.onLine = undefined;
    return this.lines.toArray();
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
    const line = { tick: this.calls.tick, level, text };
    this.lines.add(line);
    this.onLine?.(line);
  }
}
