import { Interrupted } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { Recording } from '../formats/recording.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import { findFirstDifference, type TickDifference } from '../replay/lockstep.js';
import {
  checkAgainstRecord,
  explainFailure,
  noteNode,
  type ReplayCheck,
} from '../replay/replay-check.js';
import { observing, replayRequest } from '../replay/replay-request.js';
import { keptBuild, needOwnBuild, startWorkerOnToday } from '../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../schedule/job.js';
import type { DebugOptions, LogOptions } from '../schedule/log-and-debug.js';
import { passLog, userObservers, warnIfNeverPaused } from '../schedule/log-and-debug.js';
import { readResults } from '../store/results.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';

export interface ReplayOptions extends JobOptions, LogOptions, DebugOptions {
  id: string;
  /** Give the run's inputs to today's code, in place of the build that made it. */
  current?: boolean;
  /** Look past object keys that only today's state has. */
  allowNewFields?: boolean;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export interface ReplayResult {
  replay: ReplayCheck;
  /** The fault that the replay met, and its reason with the stack. */
  fault?: Fault;
  reason?: string;
  run: Pick<
    RunRecord,
    'id' | 'scenario' | 'seed' | 'verdict' | 'ticks' | 'build' | 'node' | 'fault'
  >;
  /** The build that was replayed on. */
  build: string;
  current: boolean;
  allowNewFields: boolean;
  /** The inputs came from the bot, since the run has no recording. */
  botRan: boolean;
}

/** Replays a stored run, and checks that it comes out the same. */
export function replay(options: ReplayOptions): Promise<ReplayResult> {
  return runJob(options, (job) => {
    const run = readResults(job.store, (results) => results.findRun(options.id));
    const replayer = new Replayer(job, run, options);
    return options.current ? replayer.onToday() : replayer.onOwnBuild();
  });
}

class Replayer {
  private readonly job: Job;
  private readonly run: RunRecord;
  private readonly options: ReplayOptions;
  private recording: Recording | undefined;

  constructor(job: Job, run: RunRecord, options: ReplayOptions) {
    this.job = job;
    this.run = run;
    this.options = options;
    this.recording = job.store.readRecording(run);
  }

  async onOwnBuild(): Promise<ReplayResult> {
    const worker = await this.job.startWorker(await needOwnBuild(this.job, this.run));
    const played = await this.playWatched(worker, this.spec());
    return this.result(worker.build, await this.checkOwn(worker.build, played), played.record);
  }

  async onToday(): Promise<ReplayResult> {
    const { job, run, options } = this;
    const today = await startWorkerOnToday(job, run, options);
    const own = this.recording ? await keptBuild(job, run.build) : await needOwnBuild(job, run);
    const renewed = await today.call('renew', run.scenario, run.options);
    if (!own) {
      const played = await this.playWatched(today, this.spec(renewed));
      return this.result(today.build, checkAgainstRecord(run, played), played.record);
    }

    // A run that does not replay on its own build would be blamed on the change.
    const baseline = await this.play(await job.startWorker(own), { ...this.spec(), keep: 'all' });
    const ownCheck = await this.checkOwn(own, baseline);
    if (ownCheck.result === 'fail') return this.result(own, ownCheck, baseline.record);
    const unchanged = today.build.hash === own.hash;
    if (baseline.recordingText && !unchanged) this.recording = JSON.parse(baseline.recordingText);

    const unchecked = { verify: { checkpoints: [] } };
    const spec = observing(this.spec(), unchecked);
    const todaySpec = observing(this.spec(renewed), unchecked);
    if (options.onLog || options.inspect || options.breakAt !== undefined) {
      await this.playWatched(await job.startWorker(today.build), todaySpec);
    }
    if (unchanged) return this.result(own, ownCheck, baseline.record);
    const { difference, plays, withoutPrivate } = await findFirstDifference(
      { worker: await job.startWorker(own), spec, seed: run.seed },
      { worker: today, spec: todaySpec, seed: run.seed },
      { ...options, onTick: (tick) => options.onProgress?.({ tick, ticks: run.ticks }) },
    );
    if (job.signal.aborted) throw new Interrupted();
    const check = difference
      ? { ...failure(difference), ...explainFailure(run, { build: today.build.hash }) }
      : ownCheck;
    return this.result(
      today.build,
      { ...check, ...(withoutPrivate && { withoutPrivate }) },
      plays[1]?.record,
    );
  }

  private spec(options = this.run.options): PlayRequest {
    return replayRequest({ ...this.run, options }, this.recording);
  }

  private async play(worker: WorkerClient, spec: PlayRequest): Promise<PlayedRun> {
    const { id, seed } = this.run;
    const played = await worker.playOne(spec, { id, seed }, { debug: this.options.onDebugger });
    await worker.close();
    if (this.job.signal.aborted) throw new Interrupted();
    return played;
  }

  /** The play that the user's log and debugger see. */
  private async playWatched(worker: WorkerClient, spec: PlayRequest): Promise<PlayedRun> {
    const { job, options, run } = this;
    const played = await this.play(worker, observing(spec, userObservers(options)));
    // A replay has no verdict of its own, short of a fault.
    const verdict = played.record.fault ? played.record.verdict : run.verdict;
    const shown = { ...played, record: { ...played.record, verdict } };
    passLog(options, shown);
    warnIfNeverPaused(job, options, shown);
    return played;
  }

  /** A recording holds no fields. To name one, the bot's play and the replay are set side by side. */
  private async checkOwn(build: Build, played: PlayedRun): Promise<ReplayCheck> {
    const { job, run } = this;
    const check = checkAgainstRecord(run, played);
    if (check.result === 'pass' || run.fault?.kind === 'hang' || run.fault?.kind === 'memory')
      return check;
    const [first, second] = await Promise.all([job.startWorker(build), job.startWorker(build)]);
    const { difference } = await findFirstDifference(
      { worker: first, spec: replayRequest(run, undefined), seed: run.seed },
      { worker: second, spec: this.spec(), seed: run.seed },
      {},
    );
    const isInGame = difference?.kind === 'state' || difference?.kind === 'reported';
    if (!isInGame || difference.tick > (check.tick as number)) return check;
    return { ...failure(difference), cause: 'nondeterministic', ...noteNode(run.node) };
  }

  private result(build: Build, check: ReplayCheck, replayed: RunRecord | undefined): ReplayResult {
    const { id, scenario, seed, verdict, ticks, build: ownBuild, node, fault } = this.run;
    return {
      replay: check,
      ...(replayed?.fault && { fault: replayed.fault, reason: replayed.reason }),
      run: { id, scenario, seed, verdict, ticks, build: ownBuild, node, ...(fault && { fault }) },
      build: build.hash,
      current: this.options.current ?? false,
      allowNewFields: this.options.allowNewFields ?? false,
      botRan: this.recording === undefined,
    };
  }
}

function failure({ kind, tick, differences, count, onlyNewFields }: TickDifference): ReplayCheck {
  return {
    result: 'fail',
    kind,
    tick,
    exact: true,
    differences,
    differenceCount: count,
    onlyNewFields,
  };
}
