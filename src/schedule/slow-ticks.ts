// A tick is named as slow only if it is slow again in another play, which warm-up, garbage
// collection and a busy machine are not. The worker that met it plays it again, so that a record
// holds the answer, and a summary needs only records.
import { frameMsOf, type RunCost, type SlowTick, type Stretch } from '../formats/cost.js';
import type { RunRecord } from '../formats/run-record.js';
import { LEAST_SUSPECT_MS } from '../play/tick-timer.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';

type BatchWorker = Pick<WorkerClient, 'play' | 'stopped'>;

/** For each plan, a worker may spend this long on second plays, and this share of its playing time. */
const USUAL_BUDGET = { ms: 20, share: 0.005 };
/** The first tick that may be longer than a frame is worth more. */
const OVER_FRAME_BUDGET = { ms: 2000, share: 0.02 };
/** A suspect must be this much slower than the slowest so far to be worth a play. */
const WORTH_A_PLAY = 1.25;

/** Plays a run to the end of the last of these stretches, and gives their slowest ticks. */
export type TimeAgain = (within: Stretch[]) => Promise<Stretch[] | undefined>;

export const timingRequest = (within: Stretch[]) => ({
  stop: { atTick: Math.max(...within.map(({ to }) => to)) + 1 },
  observers: { cost: { within } },
});

/** Gives the slowest tick of the suspects, with the least time that any play of it took. */
export async function confirm(
  suspects: Stretch[],
  timeAgain: TimeAgain,
  frameMs: number,
): Promise<SlowTick | undefined> {
  const narrow = async (bounds: Stretch[]) =>
    ((await timeAgain(bounds)) ?? [])
      .flatMap((again) => {
        const bound = bounds.find(({ from, to }) => from <= again.from && again.to <= to);
        return bound ? { ...again, ms: Math.min(again.ms, bound.ms) } : [];
      })
      .filter(({ ms }) => ms >= LEAST_SUSPECT_MS)
      .sort((a, b) => b.ms - a.ms);
  let found = await narrow(suspects);
  // An alarm takes a third play, since code may still be warming up in the second.
  if (found[0] && found[0].ms > frameMs) found = await narrow(found);
  return found[0] && { tick: found[0].from, ms: found[0].ms };
}

/** Chooses which suspects of one plan one worker plays again, within its budgets. */
export class SlowTicks {
  private playedMs = 0;
  private readonly spentMs = new Map<object, number>();
  private slowestMs = 0;
  private readonly now: () => number;

  constructor(now = () => performance.now()) {
    this.now = now;
  }

  /** Gives what to add to the cost of each run that has more to say. */
  async check(runs: PlayedRun[], timeAgain: (record: RunRecord) => TimeAgain) {
    const found = new Map<PlayedRun, Partial<RunCost>>();
    const suspectsOf = ({ observed }: PlayedRun) => observed.cost?.suspects ?? [];
    const worstOf = (run: PlayedRun) => suspectsOf(run)[0]?.ms ?? 0;
    for (const { record } of runs) this.playedMs += record.durationMs;
    for (const run of runs.filter(worstOf).sort((a, b) => worstOf(b) - worstOf(a))) {
      const { record } = run;
      const frameMs = frameMsOf(record.ticksPerSecond) ?? Infinity;
      const overFrame = suspectsOf(run).filter(
        ({ ms }) => ms > frameMs && this.slowestMs <= frameMs,
      );
      const [budget, suspects] =
        overFrame.length > 0
          ? [OVER_FRAME_BUDGET, overFrame]
          : [USUAL_BUDGET, suspectsOf(run).filter(({ ms }) => ms > WORTH_A_PLAY * this.slowestMs)];
      const spentMs = this.spentMs.get(budget) ?? 0;
      const leftMs = budget.ms + budget.share * this.playedMs - spentMs;
      const affordable = suspects.filter(
        ({ to, ms }) =>
          (ms > frameMs ? 2 : 1) * Math.max(ms, (record.durationMs * (to + 1)) / record.ticks) <=
          leftMs,
      );
      const startMs = this.now();
      const slowest =
        affordable.length > 0 ? await confirm(affordable, timeAgain(record), frameMs) : undefined;
      this.spentMs.set(budget, spentMs + this.now() - startMs);
      this.slowestMs = Math.max(this.slowestMs, slowest?.ms ?? 0);
      const unconfirmed = overFrame.find((it) => !affordable.includes(it));
      if (slowest || unconfirmed) found.set(run, { slowest, unconfirmed });
    }
    return found;
  }
}

const plans = new WeakMap<BatchWorker, { id: string | undefined; slowTicks: SlowTicks }>();

/** Gives the runs again, with the slow ticks that the worker could confirm in their records. */
export async function withSlowTicks(
  worker: BatchWorker,
  request: PlayRequest,
  played: PlayedRun[],
): Promise<PlayedRun[]> {
  const { setup, plan, isolate } = request;
  const known = plans.get(worker);
  const slowTicks = known && plan && known.id === plan.id ? known.slowTicks : new SlowTicks();
  plans.set(worker, { id: plan?.id, slowTicks });
  const timeAgain = ({ seed }: RunRecord): TimeAgain => {
    return async (within) => {
      const again = { setup, plan, isolate, ...timingRequest(within) };
      const [run] = await worker.play(again, [{ id: 'check', seed }]);
      return run?.observed.cost?.suspects;
    };
  };
  // A run that ended its process would do so again, and a stopped worker plays nothing.
  const sound = played.filter(({ notes, record }) => !notes.fatal && record.verdict !== 'aborted');
  const found = await slowTicks.check(worker.stopped ? [] : sound, timeAgain);
  return played.map((run) => {
    const { cost } = run.record;
    if (!cost || !found.has(run)) return run;
    const recordText = JSON.stringify({ ...run.record, cost: { ...cost, ...found.get(run) } });
    return { ...run, record: JSON.parse(recordText), recordText };
  });
}
