// Plays a comparison's seeds on both sides, and counts the pairs strictly in seed order. Counted as
// they finish, a side that fails fast would look worse than one that fails slowly.
import type { Warning } from '../../errors.js';
import type { RunRecord } from '../../play/record.js';
import { pairsIn } from '../../stats/pairs.js';
import { decideSequential, pairsSurelyNeeded } from '../../stats/sequential.js';
import type { Interval } from '../../stats/wilson.js';
import type { ComparisonRecord, Contender } from '../../store/comparison-record.js';
import { readResults } from '../../store/results.js';
import { type Job, type LogOptions, passLog } from '../job.js';
import type { Standing } from '../live/presence.js';
import { playSeeds } from '../pool/pool.js';
import type { PoolWork } from '../pool/pool-work.js';
import { GatedSeeds } from '../pool/seeds.js';
import { Turns } from '../pool/turns.js';
import { needOwnBuild } from '../stored-game.js';
import { Ledger } from './evidence.js';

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
  /** Look in the store for runs that need no playing. */
  reuse: boolean;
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
  const hide = job.presence.show('comparison', draft, () => match.standing());
  await match.play().finally(hide);
  return {
    ...match.result(),
    durationMs: draft.durationMs + Math.round(performance.now() - startMs),
  };
}

interface Lane {
  name: string;
  contender: Contender;
  /** Runs that wait for their partner, or for an earlier pair. */
  waiting: Map<number, RunRecord>;
  seeds: GatedSeeds;
}

class Match {
  private readonly job: Job;
  private readonly draft: ComparisonRecord;
  private readonly options: PairOptions;
  private readonly lanes: [Lane, Lane];
  private readonly ledger: Ledger;
  private readonly warnings: Warning[];
  private readonly over = new AbortController();
  private played = 0;
  private reused = 0;
  private complete = false;

  constructor(job: Job, draft: ComparisonRecord, options: PairOptions) {
    this.job = job;
    this.draft = draft;
    this.options = options;
    this.warnings = [...draft.warnings];
    this.lanes = [this.openLane('A', draft.a), this.openLane('B', draft.b)];
    this.ledger = new Ledger(
      [this.lanes[0].contender, this.lanes[1].contender],
      draft.method,
      draft,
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
    return {
      total: this.draft.total,
      finished: pairs,
      successes: wins,
      rate: pairs > 0 ? (wins - losses) / pairs : null,
      interval,
    };
  }

  result(): ComparisonRecord {
    const { draft, complete, reused, warnings } = this;
    return {
      ...draft,
      state: complete ? 'completed' : 'interrupted',
      ...this.ledger.summarize(complete),
      played: draft.played + this.played,
      reused,
      warnings,
    };
  }

  private openLane(name: string, side: Contender): Lane {
    const { id, scenario, seed, total } = this.draft;
    const stored = this.options.reuse
      ? readResults(this.job.store, (results) =>
          results.reusable({ ...side, scenario, owner: id }, seed, total),
        )
      : new Map<number, RunRecord>();
    const seeds = new GatedSeeds(seed, total, new Set(stored.keys()));
    return { name, contender: { ...side }, waiting: stored, seeds };
  }

  private async playLane(job: Job, lane: Lane, shared: PoolWork['shared']) {
    const { id, scenario, keep, concurrent } = this.draft;
    const { contender, seeds } = lane;
    const { options, limits, isolate } = contender;
    // A side whose runs are all in the store needs no worker, nor even its build.
    if (!(await seeds.wait())) return;
    await playSeeds(
      job,
      await needOwnBuild(job, { id, game: contender.game, build: contender.build }),
      {
        spec: {
          scenario,
          options,
          limits,
          planId: id,
          keep,
          isolate,
          fullLog: this.options.onLog !== undefined,
        },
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
            lane.waiting.set(run.record.seed, run.record);
            passLog(this.options, run);
          }
          this.count();
        },
      },
    );
  }

  /** Counts the pairs that are next in order, and lets out the seeds that may now be needed. */
  private count(): void {
    const { draft, ledger, lanes } = this;
    const { counts } = ledger;
    const sequential = draft.method === 'sequential';
    while (!this.complete) {
      const seed = draft.seed + pairsIn(counts);
      const [a, b] = lanes.map(({ waiting }) => waiting.get(seed));
      if (!a || !b) break;
      for (const { waiting } of lanes) waiting.delete(seed);
      ledger.addPair(a, b);
      this.reused += [a, b].filter(({ planId }) => planId !== draft.id).length;
      this.complete =
        pairsIn(counts) === draft.total ||
        (sequential && decideSequential(counts, draft) !== undefined);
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
