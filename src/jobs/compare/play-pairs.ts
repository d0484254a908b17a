// A comparison plays its seeds on both sides, and counts the pairs strictly in order. If they were
// counted as they finish, a side that fails fast would look worse than one that fails slowly.
import pLimit from 'p-limit';
import type { Warning } from '../../errors.js';
import type { ComparedSide, ComparisonRecord } from '../../formats/comparison-record.js';
import { isFault, type RunRecord } from '../../formats/run-record.js';
import { type SeedOrder, seedOrder } from '../../game/sample.js';
import { settingsOf } from '../../motion/scan.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import type { Job } from '../../schedule/job.js';
import type { PlanProgress } from '../../schedule/live-registration.js';
import { openPool } from '../../schedule/pool.js';
import type { PoolWork } from '../../schedule/pool-work.js';
import { SeedQueue } from '../../schedule/seed-queue.js';
import { pairsIn } from '../../stats/pairs.js';
import type { Interval } from '../../stats/wilson.js';
import { readResults } from '../../store/results.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { SameRuns } from '../summary/same-runs.js';
import { ComparisonTally } from './comparison-tally.js';
import { storedSides } from './own-runs.js';

/** This bounds the runs that wait in memory for the slower side of a fixed-size test. */
const FIXED_LOOKAHEAD = 10_000;

export interface PairProgress {
  scenario: string;
  pairs: number;
  total: number;
  wins: number;
  losses: number;
  /** The interval is valid however often it is read. It is unbounded for a number with few pairs. */
  interval(): Interval;
}

export interface PairOptions {
  /** The store may have some of the comparison's runs already. */
  resumed?: boolean;
  /** These workers have loaded A's and B's builds, and are the first of their pools. */
  loaded?: Partial<Record<PlayingSide['name'], WorkerClient>>;
  onProgress?(progress: PairProgress): void;
}

interface UncountedRun {
  record: RunRecord;
  /** The run was played before a resume. */
  stored?: boolean;
}

interface PlayingSide {
  name: 'A' | 'B';
  setup: ComparedSide;
  /** These runs wait, by seed, for their partner or for an earlier pair. */
  uncounted: Map<number, UncountedRun>;
  seeds: SeedQueue;
  same: SameRuns;
}

export class PairScheduler {
  private readonly job: Job;
  private readonly draft: ComparisonRecord;
  private readonly onProgress: PairOptions['onProgress'];
  private readonly loaded: PairOptions['loaded'];
  private readonly order: SeedOrder;
  private readonly sides: [PlayingSide, PlayingSide];
  private readonly tally: ComparisonTally;
  private readonly warnings: Warning[];
  private readonly startMs = performance.now();
  private readonly ended = new AbortController();
  private played = 0;
  private complete = false;
  /** B has had a fault, in a pair that may not be counted yet. */
  private sawFault = false;

  constructor(job: Job, draft: ComparisonRecord, { resumed, loaded, onProgress }: PairOptions) {
    this.job = job;
    this.draft = draft;
    this.onProgress = onProgress;
    this.loaded = loaded;
    this.warnings = draft.warnings.filter(({ code }) => code !== 'seed_ignored');
    this.order = seedOrder(draft);
    const same: [SameRuns, SameRuns] = [new SameRuns(), new SameRuns()];
    const stored = resumed ? this.readStored(same) : [];
    const [a, b] = ([0, 1] as const).map((at): PlayingSide => {
      const uncounted = stored[at] ?? new Map();
      const seeds = new SeedQueue(this.order, draft.total, [...uncounted.keys()]);
      const setup = { ...(at ? draft.b : draft.a) };
      return { name: at ? 'B' : 'A', setup, uncounted, seeds, same: same[at] };
    }) as [PlayingSide, PlayingSide];
    this.sides = [a, b];
    this.tally = new ComparisonTally([a.setup, b.setup], draft, same);
  }

  /** Gives the comparison with its result. A stopped one has the result of its complete prefix. */
  async play(): Promise<ComparisonRecord> {
    const { job, draft, tally } = this;
    const hide = job.registration.show('comparison', draft, () => this.progress());
    try {
      this.count();
      // A worker has one build and must warm up, so the sides split the workers between them.
      const playing = this.sides.filter(({ seeds }) => seeds.size > 0).length;
      const workers = Math.ceil(draft.concurrent / playing);
      const limit = pLimit(draft.concurrent);
      await Promise.all(this.sides.map((side) => this.playSide(side, { workers, limit })));
    } finally {
      this.ended.abort();
      await job.workers.close();
      hide();
    }
    const seedWarnings = tally.seedWarnings();
    for (const warning of seedWarnings) job.warn(warning);
    return {
      ...draft,
      state: this.complete ? 'completed' : 'interrupted',
      ...tally.summarize(this.complete),
      played: draft.played + this.played,
      reused: 0,
      warnings: [...this.warnings, ...seedWarnings],
      durationMs: draft.durationMs + Math.round(performance.now() - this.startMs),
    };
  }

  private progress(): PlanProgress {
    const { tally, draft } = this;
    const { difference, interval } = tally.measured.summarize(false);
    return {
      total: draft.total,
      finished: pairsIn(tally.counts),
      successes: tally.counts.wins,
      faults: tally.regressions.faults,
      measure: draft.measure,
      rate: difference,
      interval: tally.untestable() === 'seed_ignored' ? null : interval,
    };
  }

  private readStored(same: [SameRuns, SameRuns]) {
    const sides = readResults(this.job.store, (results) => storedSides(results, this.draft, same));
    this.sawFault = [...sides[1].values()].some(({ verdict }) => isFault(verdict));
    return sides.map(
      (runs) => new Map(Array.from(runs, ([seed, record]) => [seed, { record, stored: true }])),
    );
  }

  private async playSide(side: PlayingSide, share: Pick<PoolWork, 'workers' | 'limit'>) {
    const { job } = this;
    const { id, scenario, keep } = this.draft;
    const { name, setup, seeds, uncounted } = side;
    const everyTick = this.draft.measure?.kind === 'tickMs';
    const signal = AbortSignal.any([job.signal, this.ended.signal]);
    // A side whose runs are all in the store needs no worker, nor even its build.
    if (!(await seeds.wait(signal))) return;
    // An earlier comparison of the set has closed the workers that it was given.
    const worker = this.loaded?.[name];
    const source =
      worker?.stopped === false
        ? worker
        : await needOwnBuild(job, { id, game: setup.game, build: setup.build });
    await openPool(job, source, signal).play({
      ...share,
      seeds,
      request: () => ({
        setup: { scenario, options: setup.options, limits: setup.limits },
        observers: { scan: settingsOf(setup.scan), playHash: 'dense', cost: { everyTick } },
        keep,
        isolate: setup.isolate,
        plan: { id },
        origin: setup.origin && { ...setup.origin, side: name },
      }),
      onWarning: ({ code, message }) => {
        const warning = { code, message: `${name}: ${message}` };
        setup.isolate = true;
        if (!this.warnings.some((it) => it.message === warning.message))
          this.warnings.push(warning);
        job.warn(warning);
      },
      onAborted: (runs) => {
        job.store.appendRuns(id, runs);
        // No later pair can count until this one has been played.
        seeds.putBack(runs.map(({ record }) => record.seed));
      },
      onRuns: (runs) => {
        job.store.appendRuns(id, runs);
        this.played += runs.length;
        for (const { record } of runs) {
          uncounted.set(record.seed, { record });
          this.sawFault ||= name === 'B' && isFault(record.verdict);
        }
        this.count();
      },
    });
  }

  private isDecided(): boolean {
    const { tally } = this;
    if (tally.measured.test.decide() === undefined || tally.regressions.isInDoubt) return false;
    // A run past the deciding pair may have had B's only fault, and a pass must not hide it.
    if (this.sawFault && tally.regressions.faults === 0) return false;
    // A later pair may yet bring a success or a different run, unless the verdict is settled anyway.
    return !tally.untestable() || tally.regressions.summarize().regressions.length > 0;
  }

  /** Counts the pairs that are next in order, and releases the seeds that may now be needed. */
  private count(): void {
    const { draft, tally, sides } = this;
    const { scenario, total, concurrent } = draft;
    const { counts } = tally;
    const sequential = draft.method === 'sequential';
    while (!this.complete) {
      const seed = this.order.seedAt(pairsIn(counts));
      const [a, b] = sides.map(({ uncounted }) => uncounted.get(seed));
      if (!a || !b) break;
      for (const { uncounted, same } of sides) {
        const { record, stored } = uncounted.get(seed) as UncountedRun;
        if (!stored) same.add(record, record.playHash);
        uncounted.delete(seed);
      }
      tally.addPair(a.record, b.record);
      this.complete = pairsIn(counts) === total || (sequential && this.isDecided());
    }
    const pairs = pairsIn(counts);
    this.onProgress?.({
      scenario,
      pairs,
      total,
      ...counts,
      interval: () => tally.measured.interval() ?? [-Infinity, Infinity],
    });
    // A batch holds only seeds that the test cannot do without. Past those, seeds go out one by
    // one and just enough to keep the workers busy, so none is left to start after the decision.
    const needed = pairs + (sequential ? tally.measured.test.pairsSurelyNeeded() : FIXED_LOOKAHEAD);
    const released = needed + 2 * concurrent;
    // On used modules a batch ends with a check, so seeds that went out one by one would cost double.
    const batchable = ({ isolate }: ComparedSide) => (isolate ? needed : released);
    if (this.complete) this.ended.abort();
    else for (const { seeds, setup } of sides) seeds.release(released, batchable(setup));
  }
}
