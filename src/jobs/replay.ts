import { usageError } from '../errors.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import { openRun, openRunOnToday } from '../replay/open.js';
import type { Replay } from '../replay/replay.js';
import { explainFailure, isStuck, noteNode, type ReplayCheck } from '../replay/verify.js';
import { keptBuild, needOwnBuild } from '../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../schedule/job.js';
import type { DebugOptions, LogOptions } from '../schedule/log-and-debug.js';
import { passLog, userObservers, warnIfNeverPaused } from '../schedule/log-and-debug.js';
import { readResults } from '../store/results.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverSettings } from '../workers/observers.js';

export interface ReplayOptions extends JobOptions, LogOptions, DebugOptions {
  id: string;
  /** Give the run's inputs to today's code, in place of the build that made it. */
  current?: boolean;
  /** Look past object keys that only today's state has. */
  allowNewFields?: boolean;
  /** Play a page in a window, at the game's own pace. */
  headed?: boolean;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export interface ReplayResult {
  replay: ReplayCheck;
  /** The replay met this fault, whose `reason` has the stack. */
  fault?: Fault;
  reason?: string;
  run: Pick<
    RunRecord,
    'id' | 'scenario' | 'seed' | 'verdict' | 'ticks' | 'build' | 'node' | 'fault'
  >;
  /** The replay ran on this build. */
  build: string;
  current: boolean;
  allowNewFields: boolean;
  /** The inputs came from the bot, since the run has no recording. */
  botRan: boolean;
  /** The game is a one-way program, so only its reports were compared. */
  oneWay?: boolean;
}

/** Replays a stored run, and checks that it comes out the same. */
export function replay(options: ReplayOptions): Promise<ReplayResult> {
  return runJob(options, async (job) => {
    const run = readResults(job.store, (results) => results.findRun(options.id));
    const replayOn = options.current ? replayOnToday : replayOnOwnBuild;
    const { replay, check, played } = await replayOn(job, run, options);
    const { id, scenario, seed, verdict, ticks, build, node, fault } = run;
    return {
      replay: check,
      ...(played?.record.fault && { fault: played.record.fault, reason: played.record.reason }),
      run: { id, scenario, seed, verdict, ticks, build, node, ...(fault && { fault }) },
      build: replay.worker.build.hash,
      current: options.current ?? false,
      allowNewFields: options.allowNewFields ?? false,
      botRan: replay.source.log === undefined,
      ...(run.oneWay && { oneWay: true }),
    };
  });
}

async function replayOnOwnBuild(job: Job, run: RunRecord, options: ReplayOptions) {
  const replay = await openRun(job, run);
  const played = await playForUser(job, replay, options);
  return { replay, played, check: await verifyOnOwnBuild(job, replay, played) };
}

async function replayOnToday(job: Job, run: RunRecord, options: ReplayOptions) {
  const stored = await openRunOnToday(job, run, options);
  const { worker } = stored;
  const { build } = worker;
  const today = stored.on(worker, await worker.call('renew', run.scenario, run.options));
  const ownBuild = today.source.log
    ? await keptBuild(job, run.build)
    : await needOwnBuild(job, run);
  if (!ownBuild) {
    const played = await playForUser(job, today, options);
    return { replay: today, played, check: today.verify(played) };
  }

  // A run that does not replay on its own build would be blamed on the change.
  const own = stored.on(await job.startWorker(ownBuild));
  const played = await own.play({ keep: 'all' });
  await own.worker.close();
  const baseline = { replay: own, played, check: await verifyOnOwnBuild(job, own, played) };
  if (baseline.check.result === 'fail') return baseline;
  const isUnchanged = build.hash === ownBuild.hash;
  const botsLog = played.recordingText && JSON.parse(played.recordingText).log;
  const log = botsLog && !isUnchanged ? botsLog : own.source.log;
  const replay = today.with({ log, checkpoints: [] });
  if (options.headed || options.onLog || options.inspect || options.breakAt !== undefined)
    await playForUser(job, replay.on(await job.startWorker(build)), options);
  if (isUnchanged) return baseline;

  const recorded = replay.on(await job.startWorker(ownBuild), run.options);
  const { divergence, plays, withoutPrivate } = await recorded.firstDifference(replay, {
    allowNewFields: options.allowNewFields,
    onTick: (tick) => options.onProgress?.({ tick, ticks: run.ticks }),
  });
  const check: ReplayCheck = divergence
    ? { result: 'fail', ...divergence, ...explainFailure(run, build.hash) }
    : baseline.check;
  return {
    replay,
    played: plays[1],
    check: { ...check, ...(withoutPrivate && { withoutPrivate }) },
  };
}

/** Makes the one play that the user's log and debugger see, and closes its worker. */
async function playForUser(job: Job, replay: Replay, options: ReplayOptions): Promise<PlayedRun> {
  const observers = userObservers(options);
  const played = options.headed
    ? await playInWindow(job, replay, observers)
    : await replay.play({ observers }, { debug: options.onDebugger });
  await replay.worker.close();
  // A replay has no verdict of its own, unless it faults.
  const { verdict } = played.record.fault ? played.record : (replay.source.run as RunRecord);
  const shown = { ...played, record: { ...played.record, verdict } };
  passLog(options, shown);
  warnIfNeverPaused(job, options, shown);
  return played;
}

/** A play that the user cut short proves nothing, so the check is then made with no window. */
async function playInWindow(job: Job, replay: Replay, observers: ObserverSettings) {
  const { worker } = replay;
  if (worker.build.runtime !== 'page') {
    throw usageError(
      `--headed is for pages, and ${worker.game.name} is not one. \`runback watch\` and \`runback deck\` show its runs.`,
    );
  }
  await worker.call('openWindow');
  const played = await replay.play({ observers: { ...observers, inWindow: true } });
  if (played.record.fault?.kind !== 'exit') return played;
  await worker.close();
  job.warn({
    code: 'window_closed',
    message: `The window was closed or lost at tick ${played.record.ticks}, so the replay is checked without one.`,
  });
  return replay.on(await job.startWorker(worker.build)).play({ observers });
}

/** A recording holds no fields. To name one, the bot's play is compared with the replay. */
async function verifyOnOwnBuild(job: Job, replay: Replay, played: PlayedRun): Promise<ReplayCheck> {
  const { worker, source } = replay;
  const check = replay.verify(played);
  if (check.result === 'pass' || isStuck(source.fault)) return check;
  const again = async () => replay.on(await job.startWorker(worker.build));
  const [first, second] = await Promise.all([again(), again()]);
  const { divergence } = await first
    .with({ log: undefined, checkpoints: [] })
    .firstDifference(second);
  const isInGame = divergence?.kind === 'state' || divergence?.kind === 'reported';
  if (!isInGame || divergence.tick > (check.tick as number)) return check;
  return {
    result: 'fail',
    ...divergence,
    cause: 'nondeterministic',
    ...noteNode(source.run?.node),
  };
}
