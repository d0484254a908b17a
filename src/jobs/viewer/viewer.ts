// A viewer holds a replay open in a worker of its own, for `watch` and the Deck.

import pLimit from 'p-limit';
import { RunbackError, usageError } from '../../errors.js';
import type { RunRecord } from '../../formats/run-record.js';
import { lastWholeTick } from '../../formats/screenshot.js';
import type { Options } from '../../game/contract.js';
import { currentBuild } from '../../project/current-build.js';
import { openProject } from '../../project/project.js';
import { openTarget } from '../../replay/open.js';
import { Replay } from '../../replay/replay.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import { Job, type JobOptions } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type {
  Filling,
  FrameBatch,
  FrameRequest,
  Overview,
  ReplayedFrames,
} from '../../workers/viewer/protocol.js';
import { OverviewProgress } from './overview-progress.js';
import { createPictures } from './pictures.js';
import { createSideWorker } from './side-worker.js';
import { createViewerCheck, toNotice } from './viewer-check.js';

/** A live run has no record yet. */
type UnfinishedRun = Pick<
  RunRecord,
  'id' | 'game' | 'build' | 'scenario' | 'seed' | 'options' | 'limits'
>;

export interface ViewerOptions extends JobOptions {
  /** The target is a run's id, a snapshot's path, or a live run. */
  target: string | UnfinishedRun;
  as?: 'run' | 'file';
}

export interface ViewedRun {
  game: string;
  scenario: string;
  seed: number;
  options: Options;
  ticksPerSecond: number | null;
  /** A live run has no last tick. */
  lastTick: number | null;
  hasAgents: boolean;
  hasTerrain: boolean;
  /** The game is a page, which draws itself. */
  hasPictures: boolean;
}

/** These answer before the overview is made, so what they give may yet prove to differ from the record. */
export interface Preview extends Pick<Viewer, 'reel' | 'skim' | 'stateAt'> {
  filling: Filling;
}

/** Where its replay does not match what was recorded, results have `diverged`, and it warns once. */
export interface Viewer {
  viewed: ViewedRun;
  /** Plays from end to end, once however often it is asked. Seeks are quick after it. */
  overview(onTick?: (tick: number) => void): Promise<Overview>;
  /** Starts the overview, and waits for its first frames. There is no preview once it is made. */
  preview(): Promise<Preview | undefined>;
  reel(request: FrameRequest): Promise<ReplayedFrames>;
  /** Gives the same frames quickly, even if the game's `load` is missing or wrong. Any may be `rough`. */
  skim(request: FrameRequest): Promise<FrameBatch>;
  /** Gives the encoded state, less `ignore`, once the whole replay is checked. It throws past the end. */
  stateAt(tick: number): Promise<Json>;
  /** Gives a page's own picture, as the bytes of a JPEG in base64. */
  pictureAt(tick: number): Promise<string>;
  /** Says whether it was opened on today's code, and that code may have changed since. */
  isOutdated(): Promise<boolean>;
  close(): Promise<void>;
}

/** The run is sound, and ended before there was anything to see. */
export class NoWorld extends RunbackError {}

export async function openViewer(options: ViewerOptions): Promise<Viewer> {
  const job = new Job(await openProject(options), options);
  try {
    return await viewerOn(job, await openReplay(job, options), options);
  } catch (error) {
    await job.close();
    throw error;
  }
}

async function openReplay(job: Job, options: ViewerOptions): Promise<Replay> {
  const { target } = options;
  if (typeof target === 'string') return openTarget(job, { ...options, target });
  const { scenario, seed, options: given, limits } = target;
  const worker = await job.startWorker(await needOwnBuild(job, target));
  return new Replay(worker, { setup: { scenario, seed, options: given, limits } });
}

function lastSafeTick({ lastTick: tick, fault }: Replay['source']): number | undefined {
  if (!fault || tick === undefined) return tick;
  const last = lastWholeTick(tick, fault);
  if (last !== undefined) return last;
  throw new NoWorld(
    'usage',
    `It failed in ${fault.hook}() before its first tick, so there is no world to show.`,
  );
}

async function viewerOn(job: Job, replay: Replay, given: JobOptions): Promise<Viewer> {
  const { worker, source } = replay;
  const { setup, log, checkpoints, run, fault } = source;
  const { scenario, seed, options } = setup;
  const lastTick = lastSafeTick(source);
  const view = { setup, log, lastTick, checkpoints, run, fault };
  let onProgress: ((tick: number) => void) | undefined;
  const progress = new OverviewProgress(lastTick);
  await worker.openReplay(view, (report) => {
    progress.report(report);
    onProgress?.(report.tick);
  });
  const inTurn = pLimit(1);
  const ask: typeof worker.call = (name, ...args) => inTurn(() => worker.call(name, ...args));
  const { name, ticksPerSecond, hooks } = worker.game;
  const snapshot = lastTick === source.lastTick ? source.snapshot : undefined;
  const check = createViewerCheck(job, replay.with({ snapshot }), ask);
  const checked = async <T extends object>(result: T, reachedEnd = false) => {
    await check.update(reachedEnd);
    return { ...result, ...(check.diverged && { diverged: check.diverged }) };
  };
  const reel = async (request: FrameRequest) => {
    const found = await ask('frames', request);
    return checked(found, found.frames.at(-1)?.tick === lastTick);
  };
  let playedThrough: Promise<unknown> | undefined;
  let overview: Promise<Overview> | undefined;
  let askedForCache = false;
  const playThrough = async (cacheFrames: boolean) => {
    askedForCache = cacheFrames;
    const { frameCache, ...found } = await ask('overview', cacheFrames);
    progress.played(found.ticks, frameCache);
    return found;
  };
  const skim = async (request: FrameRequest): Promise<FrameBatch> => {
    const cached = await progress.cached(request);
    if (cached) return { ...cached, diverged: check.diverged };
    const { frames, terrains, problem, diverged, loadIsWrong } = await reel(request);
    if (loadIsWrong && !askedForCache) await playThrough(true);
    return { frames, terrains, problem, diverged };
  };
  const open = async () => {
    const found = await playThrough(!hooks.includes('load'));
    // The first seeks are slow while the code is cold, and may show that a frame cache is needed after all.
    for (const share of askedForCache ? [] : [1, 0.5])
      await skim({ from: Math.floor(share * found.ticks), count: 1 });
    return checked(found, true);
  };
  const checkTick = (tick: number) => {
    if (!Number.isInteger(tick) || tick < 0 || tick > (lastTick ?? Infinity)) {
      const range = lastTick === undefined ? '0 or more' : `from 0 to ${lastTick}`;
      throw usageError(`There is no tick ${tick}. Give a whole number, ${range}.`);
    }
  };
  // The viewer's own worker is busy with the overview, and holds only one world.
  const side = createSideWorker(job, worker.build, view);
  const startOverview = () => {
    overview ??= open().finally(() => {
      progress.end();
      void side.closeWhenIdle();
    });
    return overview;
  };
  const reelAside = async (request: FrameRequest): Promise<ReplayedFrames> => {
    if (!progress.filling) return reel(request);
    const asked = [side.ask('frames', request), side.ask('divergence')] as const;
    const [found, divergence] = await Promise.all(asked);
    return { ...found, ...(divergence && { diverged: toNotice(divergence, replay) }) };
  };
  const previewOf = (filling: Filling): Preview => ({
    filling,
    reel: reelAside,
    skim: async (request) => (await progress.cached(request)) ?? reelAside(request),
    async stateAt(tick) {
      checkTick(tick);
      return (progress.filling ? side.ask : ask)('stateAt', tick);
    },
  });
  const hasPictures = worker.build.runtime === 'page';
  const pictureAt = createPictures(job, replay, view);
  return {
    viewed: {
      game: name,
      scenario,
      seed,
      options,
      ticksPerSecond,
      lastTick: lastTick ?? null,
      hasAgents: source.run?.oneWay
        ? source.run.reportedHashes?.agents !== undefined
        : hooks.includes('agents'),
      hasTerrain: hooks.includes('terrain'),
      hasPictures,
    },
    overview(onTick) {
      onProgress = onTick ?? onProgress;
      return startOverview();
    },
    async preview() {
      const made = startOverview().then(() => undefined);
      const filling = await Promise.race([made, progress.firstReport()]);
      return filling ? previewOf(filling) : made;
    },
    reel,
    skim,
    async stateAt(tick) {
      checkTick(tick);
      // A state has no room to say that it is in doubt, so the warning must come before it.
      if (lastTick !== undefined) playedThrough ??= overview ?? reel({ from: lastTick, count: 1 });
      await playedThrough;
      const state = await ask('stateAt', tick);
      await check.update(false);
      return state;
    },
    async pictureAt(tick) {
      if (!hasPictures) throw usageError(`${name} is no page, so it has no picture of its own.`);
      checkTick(tick);
      return pictureAt(tick);
    },
    async isOutdated() {
      const { current, gameFile, hash } = worker.build;
      if (source.run || !current) return false;
      const game = (await openProject(given)).findGame();
      if (game?.file !== gameFile) return true;
      return (await job.openBuild((dir) => currentBuild(game, dir))).hash !== hash;
    },
    close: () => job.close(),
  };
}
