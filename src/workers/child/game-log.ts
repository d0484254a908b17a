import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { BoundedList } from '../../play/bounded-list.js';
import type { Pulse } from '../../play/pulse.js';
import type { LogLine } from '../../play/record.js';

const KEPT_LINES = 50;
const MAX_LINE = 1000;

/** Takes over `console` and the standard streams, and stamps what the game writes with its tick. */
export class GameLog {
  private readonly pulse: Pulse;
  private lines = new BoundedList<LogLine>(0, KEPT_LINES);
  private whole: string | undefined;

  constructor(pulse: Pulse) {
    this.pulse = pulse;
    const [stdout, stderr] = [this.stream('log'), this.stream('error')];
    Object.assign(console, new Console({ stdout, stderr, colorMode: false, ignoreErrors: false }));
    Object.defineProperty(process, 'stdout', { value: stdout, configurable: true });
    Object.defineProperty(process, 'stderr', { value: stderr, configurable: true });
  }

  begin(keepWhole: boolean): void {
    this.lines = new BoundedList(0, KEPT_LINES);
    this.whole = keepWhole ? '' : undefined;
  }

  get tail(): LogLine[] {
    return this.lines.toArray();
  }

  get text(): string | undefined {
    return this.whole;
  }

  private stream(level: string): Writable {
    const stream = new Writable();
    // Not through the stream's own queue, which grows until the event loop gets a turn.
    stream.write = (chunk: unknown, ...rest: unknown[]) => {
      this.add(level, String(chunk).replace(/\n$/, ''));
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
    return stream;
  }

  private add(level: string, text: string): void {
    const { tick } = this.pulse;
    this.lines.push({ tick, level, text: text.slice(0, MAX_LINE) });
    if (this.whole !== undefined) this.whole += `[tick ${tick}] ${text}\n`;
  }
}
