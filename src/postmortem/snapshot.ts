import { resolve } from 'node:path';
import { usageError } from '../errors.js';
import { type JobOptions, runJob } from '../plans/job.js';
import { needOwnBuild } from '../plans/stored-game.js';
import { sameFault } from '../play/faults.js';
import type { Fault, RunRecord } from '../play/record.js';
import { readResults } from '../store/results.js';
import type { Played } from '../workers/player.js';
import { noteNode } from './node-note.js';
import type { ReplayCheck } from './replay.js';
import { replaySpec } from './replay-spec.js';
import { writeSnapshot } from './write-snapshot.js';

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
    const whole = replaySpec(run, recording);
    // Only a hash at or after the tick vouches for its state: the next checkpoint, or the record's.
    const stop = recording?.checkpoints.find(
      (next) => next.tick >= tick && next.tick < ticks,
    )?.tick;
    const player = await job.playerOn(await needOwnBuild(job, run));
    const written = await writeSnapshot(resolve(options.cwd ?? '', out), player, {
      spec: { ...whole, until: stop ?? whole.until },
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

function check(run: RunRecord, { record, notes }: Played, stop: number | undefined): ReplayCheck {
  const { failedTick = null, lastGoodTick = null } = notes.checkpoints ?? {};
  const sameState = run.stateHash === null || run.stateHash === record.stateHash;
  const sameEnd =
    stop === undefined ? sameState && sameFault(run.fault, record.fault) : record.ticks === stop;
  if (failedTick === null && sameEnd) return { result: 'pass', differences: [] };
  const tick = failedTick ?? Math.min(record.ticks, run.ticks);
  const exact = tick === (lastGoodTick ?? -1) + 1;
  const cause = run.node === process.version ? 'nondeterministic' : 'node_changed';
  return {
    result: 'fail',
    tick,
    exact,
    lastGoodTick,
    differences: [],
    cause,
    ...noteNode(run.node),
  };
}
