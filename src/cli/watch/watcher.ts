import { setTimeout as sleep } from 'node:timers/promises';
import { Interrupted, usageError } from '../../errors.js';
import { findWatched, nextWatched, type Watched } from '../../jobs/live/watch.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { Watchers } from '../../store/watchers.js';
import { WatchPlayback } from './playback.js';
import { drawScreen } from './screen.js';
import { Terminal } from './terminal.js';

const FRAME_MS = 66;
const POLL_MS = 250;
const NOTICE_MS = 2500;
const PAN_TILES = 3;

const KEYS: Record<string, (playback: WatchPlayback) => unknown> = {
  space: (playback) => Object.assign(playback, { paused: !playback.paused }),
  '.': (playback) => playback.step(1),
  ',': (playback) => playback.step(-1),
  '+': (playback) => playback.changeSpeed(2),
  '=': (playback) => playback.changeSpeed(2),
  '-': (playback) => playback.changeSpeed(1 / 2),
  tab: (playback) => playback.follow(1),
  'shift-tab': (playback) => playback.follow(-1),
  f: (playback) => playback.follow(),
  left: (playback) => playback.pan(-PAN_TILES, 0),
  right: (playback) => playback.pan(PAN_TILES, 0),
  up: (playback) => playback.pan(0, -PAN_TILES),
  down: (playback) => playback.pan(0, PAN_TILES),
};

/** Resolves to the run that was shown last. */
export function watch(options: JobOptions, target: string | undefined): Promise<Watched> {
  return runJob(options, (job) => {
    const first = target === 'next' ? nextWatched(job) : findWatched(job, target);
    if (first) return new Watcher(job, options, first).run();
    throw usageError('No run is live. `runback watch last` shows the last that ended.');
  });
}

class Watcher {
  private readonly job: Job;
  private readonly options: JobOptions;
  private readonly watchers: Watchers;
  private readonly quit = new AbortController();
  private playback: WatchPlayback;
  private isLive = false;
  private notice = { text: '', until: 0 };

  constructor(job: Job, options: JobOptions, first: Watched) {
    const signal = AbortSignal.any([job.signal, this.quit.signal]);
    this.job = job;
    this.options = {
      ...options,
      signal,
      onWarning: ({ code, message }) => {
        // The screen has its own lines for a diverged replay.
        if (code !== 'replay_diverged') this.showNotice(message);
      },
    };
    this.watchers = new Watchers(job.store.dir);
    this.playback = new WatchPlayback(first, this.options);
  }

  async run(): Promise<Watched> {
    // A run that cannot be opened must fail before the screen is taken.
    await this.playback.opened();
    const terminal = new Terminal((key) => this.press(key));
    const draw = () => {
      const notice = Date.now() < this.notice.until ? this.notice.text : '';
      terminal.draw(drawScreen(this.playback, { ...terminal.size, isLive: this.isLive, notice }));
    };
    const timers = [setInterval(draw, FRAME_MS), setInterval(() => this.poll(), POLL_MS)];
    try {
      this.poll();
      await this.play();
      return this.playback.run;
    } finally {
      for (const timer of timers) clearInterval(timer);
      terminal.close();
      this.watchers.leave();
      await this.playback.close();
    }
  }

  /** Playback has its own loop, so that keys and drawing still work during a long seek. */
  private async play(): Promise<void> {
    const { signal } = this.options;
    for (let before = performance.now(); !signal?.aborted; await sleep(FRAME_MS / 2)) {
      const { playback } = this;
      const ms = Math.min(performance.now() - before, 4 * FRAME_MS);
      before = performance.now();
      await playback.advance(ms).catch((error) => {
        if (playback === this.playback && !(error instanceof Interrupted)) throw error;
      });
    }
  }

  private press(key: string): void {
    if (['q', 'escape', 'ctrl-c'].includes(key)) this.quit.abort();
    else if (key === 'n') this.next();
    else if (Object.hasOwn(KEYS, key)) KEYS[key]?.(this.playback);
  }

  private next(): void {
    const run = nextWatched(this.job, this.playback.run);
    if (run) {
      void this.playback.close();
      this.playback = new WatchPlayback(run, this.options);
      this.playback.opened().catch(() => {});
    } else this.showNotice('There is no other live run.');
  }

  private poll(): void {
    const { runs } = this.job.store.live.summarize();
    this.isLive = runs.some(({ id }) => id === this.playback.run.id);
    try {
      for (const order of this.watchers.beat()) this.press(order === 'off' ? 'q' : 'n');
    } catch {
      // If the folder cannot be written, only the keys steer the watcher.
    }
  }

  private showNotice(text: string): void {
    this.notice = { text, until: Date.now() + NOTICE_MS };
  }
}
