import { createRequire } from 'node:module';
import type { SingleBar } from 'cli-progress';
import { clock } from '../views/format-value.js';

/** Quick work shows no progress at all. */
const QUIET_MS = 200;
/** In a pipe, lines start this far apart, and then grow rarer. */
const LINE_EVERY_MS = 1000;

type ProgressUnit = 'ticks' | 'runs' | 'cases' | 'pairs' | 'pairs at most' | 's' | '% spent' | 'MB';

/** The display writes to stderr: a bar on a terminal, and plain lines in a pipe. */
export class ProgressDisplay {
  private bar: SingleBar | undefined;
  private startMs: number | undefined;
  /** This much was done before the clock started, as in a resumed plan. */
  private before = 0;
  private nextLineMs = LINE_EVERY_MS;
  private state: [done: number, total: number, text: string] = [0, 0, ''];

  /** Starts the clock that the time left is worked out from. */
  start(): void {
    [this.startMs, this.before] = [performance.now(), 0];
  }

  update(done: number, total: number, unit: ProgressUnit, detail = ''): void {
    if (this.startMs === undefined) [this.startMs, this.before] = [performance.now(), done];
    const elapsed = performance.now() - this.startMs;
    const msEach = unit === 's' ? 1000 : elapsed / (done - this.before);
    const left =
      done > this.before && done < total
        ? `${clock(Math.ceil((msEach * (total - done)) / 1000))} left`
        : '';
    const amount = unit === '% spent' ? `${done}${unit}` : `${done}/${total} ${unit}`;
    const text = [amount, detail, left].filter(Boolean).join(', ');
    const isNew = done !== this.state[0];
    this.state = [done, total, text];
    if (process.stderr.isTTY) {
      this.bar?.setTotal(total);
      if (this.bar) this.bar.update(done, { text });
      else if (elapsed >= QUIET_MS || unit === 'runs') this.draw();
    } else if (isNew && (elapsed >= this.nextLineMs || (done === total && unit === 'runs'))) {
      process.stderr.write(`${text}\n`);
      this.nextLineMs = elapsed + Math.min(30_000, Math.max(LINE_EVERY_MS, elapsed / 4));
    }
  }

  readonly onTicks = ({ tick, ticks }: { tick: number; ticks: number }) =>
    this.update(tick, ticks, 'ticks');

  readonly onRuns = (runs: { finished: number; total: number; successes: number }) =>
    this.update(runs.finished, runs.total, 'runs', `${runs.successes} succeeded`);

  readonly onIndexing = ({ done, total }: { done: number; total: number }) => {
    const inMb = (bytes: number) => Math.floor(bytes / 1e6);
    if (done < total) return this.update(inMb(done), inMb(total), 'MB', 'indexing new results');
    // The command's own work follows, on a clock of its own.
    this.stop();
    [this.startMs, this.nextLineMs] = [undefined, LINE_EVERY_MS];
  };

  /** Takes the bar away while `write` prints. */
  interrupt(write: () => void): void {
    const wasDrawn = this.bar !== undefined;
    this.stop();
    write();
    if (wasDrawn) this.draw();
  }

  stop(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  private draw(): void {
    const { SingleBar, Presets }: typeof import('cli-progress') = createRequire(import.meta.url)(
      'cli-progress',
    );
    const [done, total, text] = this.state;
    this.bar = new SingleBar(
      { format: '{bar} {text}', barsize: 24, clearOnComplete: true, linewrap: true },
      Presets.shades_classic,
    );
    this.bar.start(total, done, { text });
  }
}
