import { availableParallelism } from 'node:os';
import type { Build } from '../build/build.js';
import { Interrupted, usageError, type Warning } from '../errors.js';
import { newRunId } from '../store/ids.js';
import { type Played, Player } from '../workers/player.js';
import type { PlaySpec } from '../workers/protocol.js';
import type { Job } from './job.js';
import { chooseSample, probe } from './probe.js';
import type { SeedSource } from './seeds.js';
import type { Turns } from './turns.js';

/** Long enough to hide the trip to the parent, short enough for smooth progress. */
const BATCH_MS = 250;
const MAX_BATCH = 1000;
/** The probe waits for a worker with this much use, so that a leak has had chances to happen. */
const PROBE_AFTER = { runs: 30, ms: 150 };
/** How long a stopped plan may go on probing, to keep the runs that wait for it. */
const LAST_PROBE_MS = 2000;
/** How often a pool that shares the cores asks whether it needs another worker. */
const GROW_EVERY_MS = 100;

/** Started before the words are read, which may ask for fewer. */
export const LIKELY_WORKERS = Math.min(availableParallelism(), 4);

export interface PoolWork {
  /** Is read for each batch. The pool sets `isolate` on it if the probe fails. */
  spec: PlaySpec;
  seeds: SeedSource;
  concurrent: number;
  /** Workers that pools of one build use in turn. Each pool adds those that it has to start. */
  crew?: Promise<Player | undefined>[];
  /** Where pools share the cores. It starts with `workers`, and adds more while turns lie idle. */
  shared?: { turns: Turns; workers: number };
  /** Gets every run once, and none until the probe has passed or put things right. */
  onRuns(played: Played[]): void;
  /** Gets the runs that another process stopped. Those that Ctrl-C cut short are dropped. */
  onAborted(played: Played[]): void;
  onWarning(warning: Warning): void;
}

export function checkTotal(job: Job, runs: number, what?: string): void {
  const { maxTotal } = job.project.config;
  if (!maxTotal || runs <= maxTotal) return;
  const asked = what ? `${what} may take ${runs} runs, which` : `total=${runs}`;
  throw usageError(`${asked} is over maxTotal, which the config sets to ${maxTotal}.`);
}

/** One worker for each core, unless asked otherwise. */
export function chooseConcurrency(job: Job, asked: number | undefined, total: number): number {
  const ceiling = job.project.config.maxConcurrent || Infinity;
  if (asked !== undefined && asked > ceiling) {
    throw usageError(
      `concurrent=${asked} is over maxConcurrent, which the config sets to ${ceiling}.`,
    );
  }
  const usual = Math.min(availableParallelism(), job.presence.freeWorkers());
  return Math.max(1, Math.min(asked ?? usual, total));
}

/** Plays the seeds on a build, or on a worker that has one, with as many more as it takes. */
export function playSeeds(job: Job, first: Player | Build, work: PoolWork): Promise<void> {
  return new Pool(job, work).play(first);
}

class Pool {
  private readonly job: Job;
  private readonly work: PoolWork;
  /** Runs that wait for the probe. Nothing once it has ended. */
  private held: Played[] | undefined = [];
  private probing: Promise<void> | undefined;
  private failed = false;

  constructor(job: Job, work: PoolWork) {
    this.job = job;
    this.work = work;
  }

  async play(given: Player | Build): Promise<void> {
    const build = given instanceof Player ? given.build : given;
    const length = this.work.shared?.workers ?? this.work.concurrent;
    const { crew = [] } = this.work;
    if (given instanceof Player) crew[0] = Promise.resolve(given);
    while (crew.length < length) crew.push(unlessInterrupted(this.job.playerOn(build)));
    const players = crew.slice(0, length);
    this.job.dropSpares();
    try {
      await this.drainAll(players, build);
      // A short plan ends before any worker is used enough.
      const first = await players[0];
      if (first && !this.stopped) await this.probe(first);
      await this.drainAll(players, build);
    } catch (error) {
      this.failed = true;
      throw error;
    }
    if (this.held) await this.settleHeld(build, this.held);
  }

  private drainAll(players: Promise<Player | undefined>[], build: Build): Promise<void> {
    const { shared, seeds, concurrent } = this.work;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<void>((resolve, reject) => {
      let drained = 0;
      const start = (loading: Promise<Player | undefined>) =>
        loading
          .then((player) => player && this.drain(player))
          .then(() => ++drained === players.length && resolve(), reject);
      for (const loading of players) void start(loading);
      if (!shared) return;
      timer = setInterval(() => {
        const short = players.length < concurrent && seeds.size > 0 && !this.stopped;
        if (!short || !shared.turns.affordWorker()) return;
        const loading = unlessInterrupted(this.job.playerOn(build));
        players.push(loading);
        void start(loading);
      }, GROW_EVERY_MS);
    }).finally(() => clearInterval(timer));
  }

  /** The plan was stopped before its probe, and only runs on fresh modules are known to be right. */
  private async settleHeld(build: Build, held: Played[]): Promise<void> {
    if (held.some(({ notes }) => !notes.fresh)) {
      const player = await unlessInterrupted(
        this.job.playerOn(build, AbortSignal.timeout(LAST_PROBE_MS)),
      );
      if (player) await this.probe(player);
    }
    if (!this.held) return;
    const kept = held.filter(({ notes }) => notes.fresh);
    this.work.onRuns(kept);
    if (kept.length === held.length) return;
    this.job.warn({
      code: 'runs_unchecked',
      message:
        `The plan was stopped before it could check for module state, so ${held.length - kept.length} ` +
        'of its finished runs are left out. With --isolate, every finished run is kept.',
    });
  }

  private get stopped(): boolean {
    return this.failed || this.job.signal.aborted;
  }

  private async drain(player: Player): Promise<void> {
    const { seeds } = this.work;
    const use = { runs: 0, ms: 0 };
    let size = 1;
    while (!this.stopped && (seeds.size > 0 || (await this.awaitSeeds(player, use.runs > 0)))) {
      const { runs, ms } = await this.inTurn(() => this.playBatch(player, size));
      if (runs > 0)
        size = Math.max(1, Math.min(Math.floor((BATCH_MS * runs) / ms), size * 4, MAX_BATCH));
      use.runs += runs;
      use.ms += ms;
      const used = use.runs >= PROBE_AFTER.runs || (use.runs >= 2 && use.ms >= PROBE_AFTER.ms);
      if (used && this.held && !this.probing && !this.stopped) await this.probeEarly(player);
      if (seeds.size === 0) await this.probing;
    }
  }

  /** More seeds come only once runs are handed over, and so only after the probe. */
  private async awaitSeeds(player: Player, used: boolean): Promise<boolean> {
    const { seeds } = this.work;
    if (!seeds.wait) return false;
    if (used && this.held?.length) {
      this.probing ??= this.probe(player);
      await this.probing;
    }
    return seeds.wait();
  }

  private inTurn<T>(play: () => Promise<T>): Promise<T> {
    return this.work.shared?.turns.take(play) ?? play();
  }

  private async playBatch(player: Player, size: number): Promise<{ runs: number; ms: number }> {
    const { seeds, concurrent, spec } = this.work;
    // Smaller batches near the end, so that the workers finish together.
    const batch = seeds.take(Math.min(size, Math.ceil(seeds.size / (2 * concurrent))));
    const startMs = performance.now();
    const played = await player.play(
      { ...spec, live: this.job.live },
      batch.map((seed) => ({ id: newRunId(), seed })),
    );
    const ms = performance.now() - startMs;
    if (!this.failed) this.accept(played);
    const aborted = played.filter(({ record }) => record.verdict === 'aborted');
    if (aborted.length > 0 && this.job.presence.wasAsked) this.work.onAborted(aborted);
    return { runs: batch.length, ms };
  }

  private accept(played: Played[]): void {
    const finished = played.filter(({ record }) => record.verdict !== 'aborted');
    if (this.held) {
      this.held.push(...finished);
      return;
    }
    const isSound = ({ notes }: Played) => notes.fresh || !this.work.spec.isolate;
    this.work.seeds.putBack(
      finished.filter((run) => !isSound(run)).map(({ record }) => record.seed),
    );
    this.work.onRuns(finished.filter(isSound));
  }

  private async probeEarly(player: Player): Promise<void> {
    const held = this.held ?? [];
    const [reference] = chooseSample(held).references;
    if (reference && !reference.fault) {
      this.probing = this.probe(player);
      await this.probing;
    } else if (this.work.seeds.size > 0) {
      // A fault is followed by fresh modules, so there is no leak to see yet. Look again later.
      this.held = held.filter(({ notes }) => !notes.fresh);
      this.work.onRuns(held.filter(({ notes }) => notes.fresh));
    }
  }

  private async probe(player: Player): Promise<void> {
    if (!this.held) return;
    const { spec } = this.work;
    const sample = chooseSample(this.held);
    const finding = await probe(sample, spec.isolate ?? false, async (seed, isolate) => {
      const ticket = { id: newRunId(), seed };
      const [played] = await this.inTurn(() =>
        player.play({ ...spec, isolate, fullLog: false }, [ticket]),
      );
      return played?.record.verdict === 'aborted' ? undefined : played;
    });
    if (finding === 'stopped' || this.failed) return;
    if (finding !== 'sound') {
      spec.isolate = true;
      this.work.onWarning(finding);
    }
    const { held } = this;
    this.held = undefined;
    this.accept(held);
  }
}

/** A worker that is stopped while it loads must not cut short the others' last results. */
function unlessInterrupted(loading: Promise<Player>): Promise<Player | undefined> {
  return loading.catch((error) => {
    if (!(error instanceof Interrupted)) throw error;
    return undefined;
  });
}
