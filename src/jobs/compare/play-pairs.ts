// Plays a comparison's seeds on both sides, and counts the pairs strictly in order. Counted as
// they finish, a side that fails fast would look worse than one that fails slowly.
import type { Warning } from '../../errors.js';
import type { ComparedSide, ComparisonRecord } from '../../formats/comparison-record.js';
import { isFault, type RunRecord } from '../../formats/run-record.js';
import { type SeedOrder, seedOrder } from '../../game/sample.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import type { Job } from '../../schedule/job.js';
import type { Standing } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { passLog } from '../../schedule/log-and-debug.js';
import { playSeeds } from '../../schedule/pool.js';
import type { PoolWork } from '../../schedule/pool-work.js';
import { GatedSeeds } from '../../schedule/seed-queue.js';
import { Turns } from '../../schedule/turns.js';
import { pairsIn } from '../../stats/pairs.js';
import { decideSequential, pairsSurelyNeeded } from '../../stats/sequential.js';
import type { Interval } from '../../stats/wilson.js';
import { readResults } from '../../store/results.js';
import { SameRuns } from '../summary/same-runs.js';
import { ComparisonTally } from './comparison-tally.js';
import { ownRuns } from './own-runs.js';

export interface PairProgress {
  scenario: string;
  pairs: number;
  total: number;
  wins: number;
  losses: number;
  /** Valid at every look. */
  interval(): Interval;
}

export interface PairOptions extends LogOptions {
  /** The store may have some of its runs already. */
  resumed?: boolean;
  onProgress?(progress: PairProgress): void;
}

/** Gives the comparison with its result. A stopped one has that of its complete prefix. */
export async function playPairs(
  job: Job,
  draft: ComparisonRecord,
  options: PairOptions,
): Promise<ComparisonRecord> {
  const startMs = performance.now();
  const match = new Match(job, draft, options);
  const hide = job.registration.show('comparison', draft, () => match.standing());
  await match.play().finally(hide);
  return {
    ...match.result(),
    durationMs: draft.durationMs + Math.round(performance.now() - startMs),
  };
}

interface Waiting {
  record: RunRecord;
  inputsHash?: string;
  /** It was played before a resume. */
  stored?: boolean;
}

interface Lane {
  name: string;
  contender: ComparedSide;
  /** Runs that wait for their partner, or for an earlier pair. */
  waiting: Map<number, Waiting>;
  seeds: GatedSeeds;
  same: SameRuns;
}

class Match {
  private readonly job: Job;
  private readonly draft: ComparisonRecord;
  private readonly options: PairOptions;
  private readonly order: SeedOrder;
  private readonly lanes: [Lane, Lane];
  private readonly ledger: ComparisonTally;
  private readonly warnings: Warning[];
  private readonly over = new AbortController();
  private played = 0;
  private complete = false;
  /** Whether B has had a fault, in a pair that is counted or not. */
  private sawFault = false;

  constructor(job: Job, draft: ComparisonRecord, options: PairOptions) {
    this.job = job;
    this.draft = draft;
    this.options = options;
    this.warnings = draft.warnings.filter(({ code }) => code !== 'seed_ignored');
    this.order = seedOrder(draft);
    const same: [SameRuns, SameRuns] = [new SameRuns(), new SameRuns()];
    const [ofA, ofB] = options.resumed ? this.readStored(same) : [];
    this.lanes = [
      this.openLane('A', draft.a, same[0], ofA),
      this.openLane('B', draft.b, same[1], ofB),
    ];
    this.ledger = new ComparisonTally(
      [this.lanes[0].contender, this.lanes[1].contender],
      draft.method,
      draft,
      same,
    );
  }

  async play(): Promise<void> {
    this.count();
    if (this.complete) return;
    // Each side has its own workers, and only `concurrent` of them play at a time. A side starts
    // with its share, since every worker must warm up, and the slower side gains more.
    const { concurrent } = this.draft;
    const playing = this.lanes.filter(({ seeds }) => seeds.size > 0).length;
    const shared = { turns: new Turns(concurrent), workers: Math.ceil(concurrent / playing) };
    await this.job.within(this.over.signal, async (job) => {
      job.signal.addEventListener('abort', () => {
        for (const { seeds } of this.lanes) seeds.close();
      });
      await Promise.all(this.lanes.map((lane) => this.playLane(job, lane, shared)));
    });
  }

  standing(): Standing {
    const { wins, losses } = this.ledger.counts;
    const { pairs, interval } = this.ledger.look();
    const ignored = this.ledger.untestable() === 'seed_ignored';
    return {
      total: this.draft.total,
      finished: pairs,
      successes: wins,
      rate: pairs > 0 ? (wins - losses) / pairs : null,
      interval: ignored ? null : interval,
    };
  }

  result(): ComparisonRecord {
    const { draft, complete } = this;
    const ofSeeds = this.ledger.seedWarnings();
    for (const warning of ofSeeds) this.job.warn(warning);
    return {
      ...draft,
      state: complete ? 'completed' : 'interrupted',
      ...this.ledger.summarize(complete),
      played: draft.played + this.played,
      reused: 0,
      warnings: [...this.warnings, ...ofSeeds],
    };
  }

  private readStored(same: [SameRuns, SameRuns]) {
    const { draft } = this;
    for (const side of [0, 1] as const) {
      const { finished, interval } = side === 0 ? draft.a : draft.b;
      // The runs may have differed only on their way, which their records do not show.
      if (draft.regressions && finished > 1 && interval !== null) same[side].allSame = false;
    }
    return readResults(this.job.store, (results) =>
      ownRuns(results, draft, (run, side): Waiting => {
        same[side].add(run);
        this.sawFault ||= side === 1 && isFault(run.verdict);
        const record = { ...run, events: [], timeline: [], diagnostics: null, log: undefined };
        return { record, stored: true };
      }),
    );
  }

  private openLane(
    name: string,
    side: ComparedSide,
    same: SameRuns,
    waiting = new Map<number, Waiting>(),
  ): Lane {
    const seeds = new GatedSeeds(this.order, this.draft.total, new Set(waiting.keys()));
    return { name, contender: { ...side }, waiting, seeds, same };
  }

  private async playLane(job: Job, lane: Lane, shared: PoolWork['shared']) {
    const { id, scenario, keep, concurrent } = this.draft;
    const { contender, seeds } = lane;
    const { options, limits } = contender;
    // A side whose runs are all in the store needs no worker, nor even its build.
    if (!(await seeds.wait())) return;
    await playSeeds(
      job,
      await needOwnBuild(job, { id, game: contender.game, build: contender.build }),
      {
        request: () => ({
          setup: { scenario, options, limits },
          observers: {
            startHash: true,
            playHash: lane.same.allSame || undefined,
            log: this.options.onLog && true,
          },
          keep,
          isolate: contender.isolate,
          plan: { id },
        }),
        seeds,
        concurrent,
        shared,
        onWarning: ({ code, message }) => {
          const warning = { code, message: `${lane.name}: ${message}` };
          contender.isolate = true;
          if (!this.warnings.some(({ message }) => message === warning.message))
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
          for (const run of runs) {
            const { record, observed } = run;
            lane.waiting.set(record.seed, { record, inputsHash: observed.playHash });
            this.sawFault ||= lane.name === 'B' && isFault(record.verdict);
            passLog(this.options, run);
          }
          this.count();
        },
      },
    );
  }

  private isDecided(): boolean {
    const { ledger, draft } = this;
    if (decideSequential(ledger.counts, draft) === undefined) return false;
    // A run past the deciding pair may have had B's only fault, and a pass must not hide it.
    if (this.sawFault && ledger.faults.faults === 0) return false;
    // A later pair may yet bring a success or a different run, unless the verdict is settled anyway.
    return !ledger.untestable() || ledger.faults.summarize().regressions.length > 0;
  }

  /** Counts the pairs that are next in order, and lets out the seeds that may now be needed. */
  private count(): void {
    const { draft, ledger, lanes } = this;
    const { counts } = ledger;
    const sequential = draft.method === 'sequential';
    while (!this.complete) {
      const seed = this.order.seedAt(pairsIn(counts));
      const [a, b] = lanes.map(({ waiting }) => waiting.get(seed));
      if (!a || !b) break;
      for (const { waiting, same } of lanes) {
        const { record, inputsHash, stored } = waiting.get(seed) as Waiting;
        if (!stored) same.add(record, inputsHash);
        waiting.delete(seed);
      }
      ledger.addPair(a.record, b.record);
      this.complete = pairsIn(counts) === draft.total || (sequential && this.isDecided());
    }
    const { scenario, total } = draft;
    const pairs = pairsIn(counts);
    this.options.onProgress?.({
      scenario,
      pairs,
      total,
      ...counts,
      interval: () => ledger.look().interval,
    });
    if (this.complete) {
      this.over.abort();
      return;
    }
    // A batch holds only seeds that the test cannot do without. Past those, seeds go out one by
    // one and just enough to keep the workers busy, so none is left to start after the decision.
    const needed = sequential ? pairsSurelyNeeded(counts, draft) : FIXED_LOOKAHEAD;
    for (const { seeds } of lanes)
      seeds.open(pairs + needed, pairs + needed + 2 * draft.concurrent);
  }
}

/** Bounds the runs that wait in memory for the slower side. */
const FIXED_LOOKAHEAD = 10_000;
