import { availableParallelism } from 'node:os';
import type { Build } from '../../build/build.js';
import { Interrupted, usageError } from '../../errors.js';
import { newRunId } from '../../store/ids.js';
import { type Played, Player } from '../../workers/player.js';
import type { Job } from '../job.js';
import { handOver, nextBatchSize, type PoolWork, wasAborted } from './pool-work.js';
import { chooseSample, isUsedEnough, playAgainOn, probe } from './probe.js';

/** How long a stopped plan may go on probing, to keep the runs that wait for it. */
const LAST_PROBE_MS = 2000;
/**
 * Fresh modules leave a worker's code slower for good. With this much play ahead, a process for the
 * probe's one fresh run costs less.
 */
const SPARE_WORKER_MS = 3000;
/** How often a pool that shares the cores asks whether it needs another worker. */
const GROW_EVERY_MS = 100;

/** Started before the words are read, which may ask for fewer. */
export const LIKELY_WORKERS = Math.min(availableParallelism(), 4);

export function checkTotal(job: Job, runs: number, what?: string): void {
  const { maxTotal } = job.project.config;
  if (!maxTotal || runs <= maxTotal) return;
  const asked = what ? `${what} may take ${runs} runs, which` : `total=${runs}`;
  throw usageError(`${asked} is over maxTotal, which the config sets to ${maxTotal}.`);
}

/** One worker for each core, unless asked otherwise. */
export function chooseConcurrency(job: Job, asked: number | undefined, total: number): number {
  if (job.queue && asked !== undefined) {
    throw usageError('concurrent= has no use with --queue. Each worker takes its own.');
  }
  if (job.queue) return job.queue.workers.reduce((sum, { cores }) => sum + cores, 0);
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
export async function playSeeds(job: Job, first: Player | Build, work: PoolWork): Promise<void> {
  if (!job.queue) return new Pool(job, work).play(first);
  const { RemotePool } = await import('./remote-pool.js');
  const [build, local] =
    first instanceof Player ? [first.build, Promise.resolve(first)] : [first, job.playerOn(first)];
  job.dropSpares();
  return new RemotePool(job, job.queue, work).play(build, local);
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
      if (runs > 0) size = nextBatchSize(size, runs, ms);
      use.runs += runs;
      use.ms += ms;
      if (isUsedEnough(use) && this.held && !this.probing && !this.stopped)
        await this.probeEarly(player);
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
    return { runs: batch.length, ms };
  }

  private accept(played: Played[]): void {
    this.held?.push(...played.filter((run) => !wasAborted(run)));
    handOver(this.job, this.work, this.held ? played.filter(wasAborted) : played);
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
    const { spec, seeds } = this.work;
    const sample = chooseSample(this.held);
    const msEach =
      this.held.reduce((sum, run) => sum + run.record.durationMs, 0) / this.held.length;
    const spareIt = !spec.isolate && !this.stopped && msEach * seeds.left > SPARE_WORKER_MS;
    const finding = await probe(sample, spec.isolate ?? false, (seed, isolate) =>
      this.inTurn(() =>
        isolate && spareIt
          ? this.playElsewhere(player.build, seed)
          : playAgainOn(player, spec)(seed, isolate),
      ),
    );
    if (finding === 'stopped' || this.failed) return;
    if (finding !== 'sound') {
      spec.isolate = true;
      this.work.onWarning(finding);
    }
    const { held } = this;
    this.held = undefined;
    this.accept(held);
  }

  private async playElsewhere(build: Build, seed: number): Promise<Played | undefined> {
    const player = await unlessInterrupted(this.job.playerOn(build));
    return player && playAgainOn(player, this.work.spec)(seed, true).finally(() => player.close());
  }
}

/** A worker that is stopped while it loads must not cut short the others' last results. */
function unlessInterrupted(loading: Promise<Player>): Promise<Player | undefined> {
  return loading.catch((error) => {
    if (!(error instanceof Interrupted)) throw error;
    return undefined;
  });
}
