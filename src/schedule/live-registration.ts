// A playing command as other processes see it: its entry, its share of the ceilings, and its stops.
import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../errors.js';
import type { Estimate, LivePlan } from '../formats/live-record.js';
import type { Started } from '../formats/plan-record.js';
import { SCHEMA } from '../formats/run-record.js';
import type { Config } from '../game/config.js';
import { newRunId } from '../store/ids.js';
import { type LiveEntry, type LiveFiles, thisProcess } from '../store/live-files.js';
import type { WorkerClient } from '../workers/worker-client.js';

const BEAT_MS = 200;
/** Two commands that start together each see the other's claim, and both step back. */
const CLAIM_TRIES = 4;

export interface LiveOptions {
  /** Play at this many times real time. */
  pace?: number;
  /** `redis://…`: workers of this queue play the runs. Not for a single run. */
  queue?: string;
  /** Receives the ids of what it is about to play, once they can be seen and stopped. */
  onLive?(ids: string[]): void;
}

/** How far a plan is. */
export type Standing = Pick<LivePlan, 'total' | 'finished' | 'successes' | 'rate' | 'interval'>;

/** Ever further apart, as an interval narrows ever more slowly: a day gives under 200. */
function noteEstimate(estimates: Estimate[], ms: number, { finished, rate, interval }: Standing) {
  const last = estimates.at(-1);
  if (rate === null || !interval || finished === last?.finished) return;
  if (!last || ms >= last.ms * 1.07) estimates.push({ ms, finished, rate, interval });
}

export class LiveRegistration {
  /** Whether a stop has come from outside. Runs that it cuts short are recorded as `aborted`. */
  wasAsked = false;
  readonly workers = new Set<Pick<WorkerClient, 'live' | 'stopRun' | 'reportAgents'>>();
  private readonly files: LiveFiles;
  private readonly config: Config;
  private readonly stopAll: () => void;
  private readonly plans = new Map<string, () => LivePlan>();
  private readonly estimates = new Map<string, Estimate[]>();
  private entry: LiveEntry | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopping = false;

  constructor(files: LiveFiles, config: Config, stopAll: () => void) {
    this.files = files;
    this.config = config;
    this.stopAll = stopAll;
  }

  /** How many more runs may play at once, beside those of other commands. */
  freeWorkers(): number {
    const { maxConcurrent } = this.config;
    return maxConcurrent
      ? maxConcurrent - this.others().reduce((sum, { workers }) => sum + workers, 0)
      : Infinity;
  }

  /** Claims its share, or throws the refusal. */
  async enter(ids: string[], workers: number, shard?: string): Promise<void> {
    const owner = thisProcess();
    const name = `${owner.pid}-${newRunId()}`;
    this.entry = {
      schema: SCHEMA,
      ...owner,
      name,
      beatAt: Date.now(),
      workers,
      ids,
      shard,
      plans: [],
      runs: [],
    };
    for (let tries = 1; ; tries++) {
      this.files.write(this.entry);
      const refusal = this.refusal(this.entry);
      if (refusal === undefined) break;
      this.files.remove(name);
      if (tries === CLAIM_TRIES) throw usageError(refusal);
      await sleep(Math.random() * 40);
    }
    this.files.removeDeadEntries(ids);
    this.timer = setInterval(() => this.beat(), BEAT_MS);
  }

  /** Shows a plan until the returned function is called. */
  show(
    kind: LivePlan['kind'],
    { id, game, scenario, startedAt, sweepId }: Started & Pick<LivePlan, 'sweepId'>,
    standing: () => Standing,
  ): () => void {
    const from = { ms: performance.now(), finished: standing().finished };
    const estimates: Estimate[] = [];
    this.estimates.set(id, estimates);
    this.plans.set(id, () => {
      const now = standing();
      noteEstimate(estimates, Math.round(performance.now() - from.ms), now);
      const msEach = (performance.now() - from.ms) / (now.finished - from.finished);
      const msLeft = Number.isFinite(msEach)
        ? Math.round(msEach * (now.total - now.finished))
        : null;
      const state = this.stopping ? 'stopping' : 'running';
      return {
        id,
        kind,
        state,
        game,
        scenario,
        ...now,
        msLeft,
        sweepId,
        startedAt,
        pid: process.pid,
      };
    });
    this.beat();
    return () => {
      this.plans.delete(id);
      this.estimates.delete(id);
    };
  }

  beat(): void {
    const { entry, files } = this;
    if (!entry) return;
    try {
      for (const target of files.takeRequests(entry.name)) this.obey(target);
      const agentsWanted = files.areAgentsWanted();
      for (const worker of this.workers) worker.reportAgents(agentsWanted);
      entry.beatAt = Date.now();
      entry.plans = Array.from(this.plans.values(), (view) => view());
      entry.estimates = Object.fromEntries(this.estimates);
      entry.runs = [...this.workers].flatMap(({ live }) => live);
      files.write(entry);
      files.publish();
    } catch {
      // A full disk must not end the command here: the next record says what is wrong.
    }
  }

  leave(): void {
    clearInterval(this.timer);
    if (!this.entry) return;
    this.files.remove(this.entry.name);
    this.entry = undefined;
    this.files.publish();
  }

  private obey(target: string): void {
    this.wasAsked = true;
    if (target === 'all') {
      this.stopping = true;
      this.stopAll();
    } else for (const worker of this.workers) worker.stopRun(target);
  }

  private others(): LiveEntry[] {
    return this.files.entries().alive.filter(({ name }) => name !== this.entry?.name);
  }

  private refusal({ ids, workers, shard }: LiveEntry): string | undefined {
    const { maxPlans, maxConcurrent } = this.config;
    const others = this.others();
    const rivals = others.filter((other) => !shard || !other.shard || other.shard === shard);
    const taken = rivals.flatMap((other) => other.ids).find((id) => ids.includes(id));
    const plans = others.filter((other) => other.ids.length > 0).length;
    const wait = 'Wait, stop one (`runback status` lists them), or raise it in the config.';
    if (taken) return `${taken} is being played already. \`runback plan status\` shows it.`;
    if (maxPlans && ids.length > 0 && plans >= maxPlans) {
      return `maxPlans is ${maxPlans}, and that many are playing. ${wait}`;
    }
    const free = this.freeWorkers();
    if (workers <= free) return undefined;
    const busy = (maxConcurrent as number) - free;
    return `maxConcurrent is ${maxConcurrent}: other commands are playing ${busy}, and this needs ${workers} more. ${wait}`;
  }
}
