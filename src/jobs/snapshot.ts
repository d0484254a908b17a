import { resolve } from 'node:path';
import { usageError } from '../errors.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import { openRun } from '../replay/open.js';
import type { ReplayCheck } from '../replay/verify.js';
import { writeSnapshot } from '../replay/write-snapshot.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { readResults } from '../store/results.js';

export interface SnapshotOptions extends JobOptions {
  id: string;
  /** The default is the run's last tick. */
  tick?: number;
  /** The file is gzipped if its name ends in `.gz`. */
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
  /** This says whether the replay that the state comes from matched the record. */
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
    const whole = await openRun(job, run);
    const { log, checkpoints: recorded } = whole.source;
    // Only a hash at or after the tick vouches for its state: the next checkpoint, or the record's.
    const stop = recorded?.find((next) => next.tick >= tick && next.tick < ticks)?.tick;
    const replay = stop === undefined ? whole : whole.with({ lastTick: stop, fault: undefined });
    const written = await writeSnapshot(resolve(options.cwd ?? '', out), replay, {
      tick,
      fault: run.fault?.tick === tick ? run.fault : undefined,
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
      replay: replay.verify(written.played),
      run: { id, game, scenario, seed, verdict, ticks, build },
      botRan: log === undefined,
    };
  });
}
