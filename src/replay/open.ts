import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { permanentFileError, RunbackError, usageError, type Warning } from '../errors.js';
import type { RunRecord } from '../formats/run-record.js';
import type { SnapshotFile } from '../formats/snapshot.js';
import { invalidSnapshot } from '../formats/snapshot.js';
import type { Setup } from '../game/contract.js';
import { needOwnBuild, startWorkerOnToday } from '../schedule/find-build.js';
import type { Job, JobOptions } from '../schedule/job.js';
import { readResults } from '../store/results.js';
import { readSnapshot } from './read-snapshot.js';
import { Replay } from './replay.js';
import { sourceOfRun } from './source.js';

interface TargetOptions extends JobOptions {
  target: string;
  as?: 'run' | 'file';
  current?: boolean;
}

/** Opens a stored run on the build that played it. */
export async function openRun(job: Job, run: RunRecord, signal?: AbortSignal): Promise<Replay> {
  const source = sourceOfRun(run, job.store.readRecording(run));
  return new Replay(await job.startWorker(await needOwnBuild(job, run), signal), source);
}

/** Opens a stored run on the game as it is today, with the setup as it was stored. */
export async function openRunOnToday(job: Job, run: RunRecord, given: JobOptions): Promise<Replay> {
  const source = sourceOfRun(run, job.store.readRecording(run));
  return new Replay(await startWorkerOnToday(job, run, given), source);
}

/** Opens what a user has named, which is a snapshot file or a stored run. */
export async function openTarget(job: Job, options: TargetOptions): Promise<Replay> {
  const { target } = options;
  if (typeof target !== 'string' || target.trim() === '')
    throw usageError('Name a snapshot file, or the id of a run.');
  const path = resolve(options.cwd ?? '.', target);
  // An id has only letters and digits.
  const looksLikeFile = () =>
    /[./\\]/.test(target) || (existsSync(path) && !statSync(path).isDirectory());
  if (options.as ? options.as === 'file' : looksLikeFile())
    return openFile(job, options.cwd ? path : target, options);
  const run = readResults(job.store, (results) => results.findRun(target));
  if (!options.current) return openRun(job, run);
  const replay = await openRunOnToday(job, run, options);
  const { scenario, options: renewed } = await outlineOf(job, replay.worker, run);
  return replay.with({ setup: { ...replay.source.setup, scenario, options: renewed } });
}

/** Files of one game share a worker through this. The key is the game's name. */
export type GameWorkers = Map<string | undefined, Promise<Replay['worker']>>;

/** Opens a snapshot on the game as it is today. */
export async function openFile(
  job: Job,
  path: string,
  given: JobOptions,
  workers: GameWorkers = new Map(),
): Promise<Replay> {
  if (workers.size === 0) job.workers.startSpares(1);
  let worker!: Replay['worker'];
  // A file that is refused gets one message, so the warning of another game waits until it has opened.
  const warnings: Warning[] = [];
  const file = await readSnapshot(path, async (writer) => {
    const starting =
      workers.get(writer?.game)?.then((used) => used.revive()) ??
      (writer
        ? startWorkerOnToday(job, { id: path, isFile: true, ...writer }, given, (warning) =>
            warnings.push(warning),
          )
        : job.startCurrentWorker());
    workers.set(writer?.game, starting);
    worker = await starting;
    return worker;
  });
  const { scenario, scenarioCount, options, limits } = await outlineOf(job, worker, file).catch(
    (error) => {
      if (!(error instanceof RunbackError) || error.kind !== 'usage') throw error;
      const [otherGame] = warnings;
      if (otherGame) throw permanentFileError(otherGame.message);
      throw invalidSnapshot(error.message.replaceAll(/\s*\n\s*/g, ' '));
    },
  );
  for (const warning of warnings) job.warn(warning);
  if (file.scenario === undefined && scenarioCount > 1) {
    job.warn({
      code: 'scenario_assumed',
      message: `The file names no scenario, so the game's first is played: ${scenario}. The readSnapshot hook can name another.`,
    });
  }
  return new Replay(worker, {
    setup: { scenario, seed: file.seed, options, limits: { ...limits, ...file.limits } },
    log: needsBot(file) ? undefined : file.log,
    lastTick: file.tick,
    fault: file.fault,
    checkpoints: file.checkpoints,
    // A fault may have left no world to save.
    snapshot: file.fault && file.state === null ? undefined : file,
    origin: file,
  });
}

function outlineOf(job: Job, worker: Replay['worker'], { scenario, options }: Partial<Setup>) {
  return worker.call('outline', { scenario, options }, job.project.config.limits ?? {});
}

/** Only the bot can meet its own fault again, or give the inputs that were lost with a process. */
function needsBot({ fault, log }: SnapshotFile): boolean {
  if (!fault) return false;
  const mayBeLost = fault.kind === 'exit' || fault.kind === 'hang' || fault.hook === 'background';
  return fault.hook === 'bot' || fault.kind === 'memory' || (mayBeLost && log.ticks.length === 0);
}
