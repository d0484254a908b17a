// Holds a run open in a worker of its own, for `watch` and the Deck. It plays its own copy.
import pLimit from 'p-limit';
import { RunbackError, usageError } from '../../errors.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import type { Options } from '../../game/contract.js';
import { openProject } from '../../project/project.js';
import { openSubject, type Subject } from '../../replay/open-replay.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import { Job, type JobOptions } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type { WorkerMethods } from '../../workers/protocol.js';
import { readFrameCache } from '../../workers/viewer/frame-cache.js';
import type {
  FrameBatch,
  FrameRequest,
  Overview,
  ReplayedFrames,
  ViewRequest,
} from '../../workers/viewer/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { ViewerCheck } from './viewer-check.js';

/** A run that has no record yet. */
type Unfinished = Pick<
  RunRecord,
  'id' | 'game' | 'build' | 'scenario' | 'seed' | 'options' | 'limits'
>;

export interface ViewerOptions extends JobOptions {
  /** A run's id, a snapshot's path, or a live run. */
  target: string | Unfinished;
  as?: 'run' | 'file';
}

export interface ViewedRun {
  game: string;
  scenario: string;
  seed: number;
  options: Options;
  ticksPerSecond: number | null;
  /** Null for a live run. */
  lastTick: number | null;
  hasAgents: boolean;
  hasTerrain: boolean;
}

/** Where its replay does not match what was recorded, results have `diverged`, and it warns once. */
export interface Viewer {
  viewed: ViewedRun;
  /** Plays from end to end, once however often it is asked. Seeks are quick after it. */
  overview(onTick?: (tick: number) => void): Promise<Overview>;
  reel(request: FrameRequest): Promise<ReplayedFrames>;
  /** The same frames, quickly even for a game whose `load` is missing or wrong. Any may be `rough`. */
  skim(request: FrameRequest): Promise<FrameBatch>;
  /** The encoded state, less `ignore`. The whole replay is checked first. Throws past the end. */
  stateAt(tick: number): Promise<Json>;
  close(): Promise<void>;
}

/** The run is sound, and ended before there was anything to see. */
export class NoWorld extends RunbackError {}

export async function openViewer(options: ViewerOptions): Promise<Viewer> {
  const job = new Job(await openProject(options), options);
  try {
    const [worker, spec, subject] = await findReplay(job, options);
    return await viewerOn(job, worker, spec, subject);
  } catch (error) {
    await job.close();
    throw error;
  }
}

async function findReplay(
  job: Job,
  options: ViewerOptions,
): Promise<[WorkerClient, ViewRequest, Subject?]> {
  const { target } = options;
  if (typeof target !== 'string') {
    const { scenario, seed, options: given, limits } = target;
    const worker = await job.startWorker(await needOwnBuild(job, target));
    return [worker, { setup: { scenario, seed, options: given, limits } }];
  }
  const subject = await openSubject(job, { ...options, target });
  const { worker, outline, seed, log, checkpoints, tick, recorded, run } = subject;
  const setup = {
    scenario: outline.scenario,
    seed,
    options: outline.options,
    limits: outline.limits,
  };
  const lastTick = lastSafeTick(tick, recorded.fault);
  return [worker, { setup, log, lastTick, checkpoints, record: run }, subject];
}

/** A replay stops short of a call that hung or ended the process, since it would do so again. */
function lastSafeTick(tick: number, fault: Fault | undefined): number {
  if (!fault) return tick;
  const { hook, kind } = fault;
  const comesAfterTick = hook === 'tick' || hook === 'bot';
  const last = comesAfterTick || kind === 'error' || kind === 'invariant' ? tick : tick - 1;
  if (last >= 0 && hook !== 'create') return last;
  throw new NoWorld(
    'usage',
    `It failed in ${hook}() before its first tick, so there is no world to show.`,
  );
}

async function viewerOn(
  job: Job,
  worker: WorkerClient,
  view: ViewRequest,
  subject?: Subject,
): Promise<Viewer> {
  const {
    lastTick,
    setup: { scenario, seed, options },
  } = view;
  let onProgress: ((tick: number) => void) | undefined;
  await worker.openReplay(view, { progress: (tick) => onProgress?.(tick) });
  const inTurn = pLimit(1);
  const ask = <Name extends keyof WorkerMethods>(
    name: Name,
    ...args: Parameters<WorkerMethods[Name]>
  ) => inTurn(() => worker.call(name, ...args));
  const { name, ticksPerSecond, hooks } = worker.game;
  const check = subject && new ViewerCheck(job, subject, lastTick as number, ask);
  const checked = async <T extends object>(result: T, reachedEnd = false) => {
    const diverged = await check?.update(reachedEnd);
    return { ...result, ...(diverged && { diverged }) };
  };
  const reel = async (request: FrameRequest) => {
    const found = await ask('frames', request);
    return checked(found, found.frames.at(-1)?.tick === lastTick);
  };
  let playedThrough: Promise<unknown> | undefined;
  let overview: Promise<Overview> | undefined;
  let askedForTape = false;
  let fromTape: ((request: FrameRequest) => FrameBatch) | undefined;
  const playThrough = async (taped: boolean) => {
    askedForTape = taped;
    const { frameCache: tape, ...found } = await ask('overview', taped);
    if (tape?.length) fromTape = (request) => readFrameCache(tape, found.ticks, request);
    return found;
  };
  const skim = async (request: FrameRequest): Promise<FrameBatch> => {
    if (fromTape) return { ...fromTape(request), diverged: check?.diverged };
    const { frames, terrains, problem, diverged, loadIsWrong } = await reel(request);
    if (loadIsWrong && !askedForTape) await playThrough(true);
    return { frames, terrains, problem, diverged };
  };
  const open = async () => {
    const found = await playThrough(!hooks.includes('load'));
    // The first seeks are slow while the code is cold, and may show that a tape is needed after all.
    for (const share of askedForTape ? [] : [1, 0.5])
      await skim({ from: Math.floor(share * found.ticks), count: 1 });
    return checked(found, true);
  };
  return {
    viewed: {
      game: name,
      scenario,
      seed,
      options,
      ticksPerSecond,
      lastTick: lastTick ?? null,
      hasAgents: hooks.includes('agents'),
      hasTerrain: hooks.includes('terrain'),
    },
    overview(onTick) {
      onProgress = onTick ?? onProgress;
      overview ??= open();
      return overview;
    },
    reel,
    skim,
    async stateAt(tick) {
      if (!Number.isInteger(tick) || tick < 0 || tick > (lastTick ?? Infinity)) {
        const range = lastTick === undefined ? '0 or more' : `from 0 to ${lastTick}`;
        throw usageError(`There is no tick ${tick}. Give a whole number, ${range}.`);
      }
      // A state has no room to say that it is in doubt, so the warning must come before it.
      if (lastTick !== undefined) playedThrough ??= overview ?? reel({ from: lastTick, count: 1 });
      await playedThrough;
      const state = await ask('stateAt', tick);
      await check?.update(false);
      return state;
    },
    close: () => job.close(),
  };
}
