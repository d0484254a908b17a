// A playing job keeps an entry in the results folder, through which other processes see and stop it.
import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../errors.js';
import type { Estimate, LivePlan } from '../formats/live-record.js';
import type { Started } from '../formats/plan-record.js';
import { SCHEMA } from '../formats/run-record.js';
import type { Config } from '../game/config.js';
import { newRunId } from '../store/ids.js';
import { thisProcess } from '../store/is-alive.js';
import type { LiveEntry, LiveFiles } from '../store/live-files.js';
import type { WorkerClient } from '../workers/worker-client.js';

const HEARTBEAT_MS = 200;
/** Two commands that start together each see the other's claim, and both step back. */
const CLAIM_TRIES = 4;

const STATUS_COMMAND = '`runback status`';

export interface LiveOptions {
  /** Play at this many times real time. */
  pace?: number;
  /** The workers of this `redis://…` queue play the runs. A single run cannot use one. */
  queue?: string;
  /** Receives the ids of what the job is about to play, once they can be seen and stopped. */
  onLive?(ids: string[]): void;
}

export type PlanProgress = Pick<
  LivePlan,
  'total' | 'finished' | 'successes' | 'rate' | 'interval' | 'faults' | 'measure' | 'explored'
>;

/** Estimates are noted ever further apart, as an interval narrows ever more slowly. A day gives under 200. */
function noteEstimate(
  estimates: Estimate[],
  ms: number,
  { finished, rate, interval }: PlanProgress,
) {
  const last = estimates.at(-1);
  if (rate === null || !interval || finished === last?.finished) return;
  if (!last || ms >= last.ms * 1.07) estimates.push({ ms, finished, rate, interval });
}

interface RegisteredJob {
  workers(): Pick<WorkerClient, 'live' | 'stopRun' | 'reportAgents'>[];
  stop(): void;
}

export class LiveRegistration {
  /** Another process has asked for a stop, so the runs that it cuts short are recorded as `aborted`. */
  stopRequested = false;
  private readonly files: LiveFiles;
  private readonly config: Config;
  private readonly job: RegisteredJob;
  private readonly plans = new Map<string, () => LivePlan>();
  private readonly estimates = new Map<string, Estimate[]>();
  private entry: LiveEntry | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopping = false;

  constructor(files: LiveFiles, config: Config, job: RegisteredJob) {
    this.files = files;
    this.config = config;
    this.job = job;
  }

  /** This many more runs may play at once, beside those of other commands. */
  freeWorkers(): number {
    const { maxConcurrent } = this.config;
    return maxConcurrent
      ? maxConcurrent - this.others().reduce((sum, { workers }) => sum + workers, 0)
      : Infinity;
  }

  /** Claims the job's share of the ceilings, or throws a usage error. */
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
      if (tries === CLAIM_TRIES)
        throw usageError(refusal, undefined, refusal.replace(STATUS_COMMAND, 'Live'));
      await sleep(Math.random() * 40);
    }
    this.files.removeDeadEntries(ids);
    this.timer = setInterval(() => this.heartbeat(), HEARTBEAT_MS);
  }

  /** Shows a plan until the returned function is called. */
  show(
    kind: LivePlan['kind'],
    started: Started & Pick<LivePlan, 'sweepId' | 'build' | 'origin' | 'a' | 'b'>,
    progress: () => PlanProgress,
  ): () => void {
    const { id, game, scenario, startedAt, sweepId, build, origin } = started;
    const [a, b] = [started.a, started.b].map(
      (it) => it && { build: it.build, options: it.options, limits: it.limits, origin: it.origin },
    );
    const played = { game, scenario, build, origin, a, b };
    const { pid } = process;
    const from = { ms: performance.now(), finished: progress().finished };
    const estimates: Estimate[] = [];
    this.estimates.set(id, estimates);
    this.plans.set(id, () => {
      const now = progress();
      noteEstimate(estimates, Math.round(performance.now() - from.ms), now);
      const msEach = (performance.now() - from.ms) / (now.finished - from.finished);
      const msLeft = Number.isFinite(msEach)
        ? Math.round(msEach * (now.total - now.finished))
        : null;
      const state = this.stopping ? 'stopping' : 'running';
      return { id, kind, state, ...played, ...now, msLeft, sweepId, startedAt, pid };
    });
    this.heartbeat();
    return () => {
      this.plans.delete(id);
      this.estimates.delete(id);
    };
  }

  heartbeat(): void {
    const { entry, files } = this;
    if (!entry) return;
    try {
      for (const target of files.takeRequests(entry.name)) this.handleStop(target);
      const agentsWanted = files.areAgentsWanted();
      for (const worker of this.job.workers()) worker.reportAgents(agentsWanted);
      entry.beatAt = Date.now();
      entry.plans = Array.from(this.plans.values(), (view) => view());
      entry.estimates = Object.fromEntries(this.estimates);
      entry.runs = this.job.workers().flatMap(({ live }) => live);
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

  private handleStop(target: string): void {
    this.stopRequested = true;
    if (target === 'all') {
      this.stopping = true;
      this.job.stop();
    } else for (const worker of this.job.workers()) worker.stopRun(target);
  }

  private others(): LiveEntry[] {
    return this.files.entries().alive.filter(({ name }) => name !== this.entry?.name);
  }

  private refusal({ ids, workers, shard }: LiveEntry): string | undefined {
    const { maxPlans, maxConcurrent } = this.config;
    const others = this.others();
    const overlapping = others.filter((other) => !shard || !other.shard || other.shard === shard);
    const taken = overlapping.flatMap((other) => other.ids).find((id) => ids.includes(id));
    const plans = others.filter((other) => other.ids.length > 0).length;
    const wait = `Wait, stop one (${STATUS_COMMAND} lists them), or raise it in the config.`;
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
