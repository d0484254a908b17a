// Opens what `analyze` was given, a snapshot file or a stored run, as one kind of thing.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { RunbackError, usageError } from '../errors.js';
import type { Checkpoint, InputLog } from '../formats/recording.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import type { Options } from '../game/contract.js';
import type { SetupOutline } from '../game/outline.js';
import { needOwnBuild, startWorkerOnToday } from '../schedule/find-build.js';
import type { Job, JobOptions } from '../schedule/job.js';
import type { Json } from '../state/json.js';
import { readResults } from '../store/results.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { type Capture, invalidSnapshot, readSnapshot } from './read-snapshot.js';
import type { Origin } from './replay-check.js';

export interface Subject {
  origin: { file: string } | { run: string };
  /** On the build that it is analyzed with. */
  worker: WorkerClient;
  outline: SetupOutline;
  seed: number;
  tick: number;
  /** None where the bot must play the setup again. */
  log: InputLog | undefined;
  checkpoints: Checkpoint[];
  /** A file holds the state at `tick`, and a run its hash and what the game reported. */
  capture?: Pick<Capture, 'state' | 'writer'>;
  run?: RunRecord;
  recorded: Origin & { options?: Options; fault?: Fault };
  /** Only a run has one. */
  ending?: Pick<RunRecord, 'verdict' | 'reason'>;
}

interface SubjectOptions extends JobOptions {
  target: string;
  as?: 'run' | 'file';
  current?: boolean;
}

export function openSubject(job: Job, options: SubjectOptions): Promise<Subject> {
  const { target } = options;
  if (typeof target !== 'string' || target.trim() === '')
    throw usageError('analyze needs a snapshot file, or the id of a run.');
  const path = resolve(options.cwd ?? '.', target);
  // An id has only letters and digits.
  const looksLikeFile = () =>
    /[./\\]/.test(target) || (existsSync(path) && !statSync(path).isDirectory());
  const isFile = options.as ? options.as === 'file' : looksLikeFile();
  return isFile ? openFile(job, options.cwd ? path : target, options) : openRun(job, options);
}

async function openFile(job: Job, path: string, given: SubjectOptions): Promise<Subject> {
  job.workers.startSpares(1);
  let worker!: WorkerClient;
  const capture = await readSnapshot(path, async (writer) => {
    worker = await (writer
      ? startWorkerOnToday(job, { id: path, ...writer }, given)
      : job.startCurrentWorker());
    return worker;
  });
  const { file, seed, tick, scenario, options, checkpoints, schema, build, node, fault } = capture;
  const outline = await outlineOf(job, worker, { scenario, options }).catch((error) => {
    const isFilesFault = error instanceof RunbackError && error.kind === 'usage';
    throw isFilesFault ? invalidSnapshot(error.message.replaceAll(/\s*\n\s*/g, ' ')) : error;
  });
  if (scenario === undefined && outline.scenarioCount > 1) {
    job.warn({
      code: 'scenario_assumed',
      message: `The file names no scenario, so the game's first is played: ${outline.scenario}. The readSnapshot hook can name another.`,
    });
  }
  return {
    origin: { file },
    worker,
    outline: { ...outline, limits: { ...outline.limits, ...capture.limits } },
    seed,
    tick,
    log: needsBot(capture) ? undefined : capture.log,
    checkpoints,
    capture: hasState(capture.state, fault) ? capture : undefined,
    recorded: { options, schema, build, node, fault },
  };
}

/** Only the bot can meet its own fault again, or give the inputs that a dying run took with it. */
function needsBot({ fault, log }: Capture): boolean {
  if (!fault) return false;
  const mayBeLost = fault.kind === 'exit' || fault.kind === 'hang' || fault.hook === 'background';
  return fault.hook === 'bot' || fault.kind === 'memory' || (mayBeLost && log.ticks.length === 0);
}

/** A fault may have left no world to save. */
function hasState(state: Json, fault: Fault | undefined): boolean {
  return !(fault && state === null);
}

async function openRun(job: Job, options: SubjectOptions): Promise<Subject> {
  const run = readResults(job.store, (results) => results.findRun(options.target));
  const worker = options.current
    ? await startWorkerOnToday(job, run, options)
    : await job.startWorker(await needOwnBuild(job, run));
  const { scenario, seed, limits, schema, build, node, fault } = run;
  const recording = job.store.readRecording(run);
  return {
    origin: { run: run.id },
    worker,
    outline: { ...(await outlineOf(job, worker, { scenario, options: run.options })), limits },
    seed,
    tick: run.ticks,
    log: recording?.log,
    checkpoints: recording?.checkpoints ?? [],
    run,
    recorded: { options: run.options, schema, build, node, fault },
    ending: { verdict: run.verdict, reason: run.reason },
  };
}

function outlineOf(
  job: Job,
  worker: WorkerClient,
  stored: { scenario?: string; options?: Options },
) {
  return worker.call('outline', stored, job.project.config.limits ?? {});
}
