import { resolve } from 'node:path';
import { usageError } from '../errors.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import { findDivergenceSoFar, hasWholeReports } from '../play/divergence.js';
import { checkAgainstRecord, type ReplayCheck, toCheck } from '../replay/replay-check.js';
import { replayRequest } from '../replay/replay-request.js';
import { writeSnapshot } from '../replay/write-snapshot.js';
import { needOwnBuild } from '../schedule/find-build.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { readResults } from '../store/results.js';
import type { PlayedRun } from '../workers/batch-progress.js';

export interface SnapshotOptions extends JobOptions {
  id: string;
  /** Default: the run's last. */
  tick?: number;
  /** Gzipped if its name ends in `.gz`. */
  out: string;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export interface SnapshotResult {
  file: string;
  bytes: number;
  tick: number;
  inputs: number;
  checkpoints: number;
  fault?: Fault;
  /** Whether the replay that the state comes from matched the record. */
  replay: ReplayCheck;
  run: Pick<RunRecord, 'id' | 'game' | 'scenario' | 'seed' | 'verdict' | 'ticks' | 'build'>;
  /** The inputs came from the bot, since the run has no recording. */
  botRan: boolean;
}

/** Replays a stored run on its own build, and writes one of its ticks to a portable file. */
export function snapshot(options: SnapshotOptions): Promise<SnapshotResult> {
  return runJob(options, async (job) => {
    const run = readResults(job.store, (results) => results.findRun(options.id));
    const { id, game, scenario, seed, verdict, ticks, build } = run;
    const { tick = ticks, out, onProgress } = options;
    if (!Number.isInteger(tick) || tick < 0 || tick > ticks) {
      throw usageError(`${id} has no tick ${tick}. Give --tick a number from 0 to ${ticks}.`);
    }
    const recording = job.store.readRecording(run);
    const whole = replayRequest(run, recording);
    // Only a hash at or after the tick vouches for its state: the next checkpoint, or the record's.
    const stop = recording?.checkpoints.find(
      (next) => next.tick >= tick && next.tick < ticks,
    )?.tick;
    const worker = await job.startWorker(await needOwnBuild(job, run));
    const written = await writeSnapshot(resolve(options.cwd ?? '', out), worker, {
      spec: { ...whole, stop: stop === undefined ? whole.stop : { atTick: stop } },
      seed,
      tick,
      fault: run.fault?.tick === tick ? run.fault : undefined,
      signal: job.signal,
      onTick: onProgress && ((reached) => onProgress({ tick: reached, ticks: stop ?? ticks })),
    });
    const { inputLog, checkpoints, fault } = written.snapshot;
    return {
      file: out,
      bytes: written.bytes,
      tick,
      inputs: inputLog.length,
      checkpoints: checkpoints.length,
      ...(fault && { fault }),
      replay: check(run, written.played, stop),
      run: { id, game, scenario, seed, verdict, ticks, build },
      botRan: recording === undefined,
    };
  });
}

/** A replay that was to stop at a checkpoint and did not has met a fault that the run did not. */
function check(run: RunRecord, played: PlayedRun, stop: number | undefined): ReplayCheck {
  const { record, observed } = played;
  if (record.ticks !== stop) return checkAgainstRecord(run, played);
  const soFar = { tick: stop, observed: record, verify: observed.verify };
  return toCheck(findDivergenceSoFar(hasWholeReports(run) ? run : undefined, soFar), run, played);
}
