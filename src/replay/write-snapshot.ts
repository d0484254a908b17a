import { rmSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { fileError, Interrupted, messageOf, usageError } from '../errors.js';
import type { Recording } from '../formats/recording.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import type { Snapshot } from '../formats/snapshot.js';
import { assembleSnapshot } from '../play/assemble-snapshot.js';
import type { Json } from '../state/json.js';
import { draftOf, replaceFile } from '../store/files.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { isGzipName } from './read-snapshot.js';
import { observing } from './replay-request.js';

export interface SnapshotRequest {
  /** With no `replay`, the bot plays. `until` is `tick` or later: past it, to make a call that fails. */
  spec: PlayRequest;
  seed: number;
  tick: number;
  /** The fault that belongs to this tick. Default: the one that the play meets there. */
  fault?: Fault;
  signal?: AbortSignal;
  onTick?(tick: number): void;
}

export interface Written {
  snapshot: Snapshot;
  bytes: number;
  /** The play that it was taken from, for the caller to check. */
  played: PlayedRun;
}

/** Plays a setup and a log on the player's build, and writes the snapshot of one tick. */
export async function writeSnapshot(
  out: string,
  worker: WorkerClient,
  request: SnapshotRequest,
): Promise<Written> {
  checkWritable(out);
  const { snapshot, played } = await takeSnapshot(worker, request);
  const text = `${JSON.stringify(snapshot)}\n`;
  const bytes = isGzipName(out) ? gzipSync(text) : Buffer.from(text);
  try {
    replaceFile(out, bytes);
  } catch (error) {
    rmSync(draftOf(out), { force: true });
    throw cannotWriteOut(out, error);
  }
  return { snapshot, bytes: bytes.length, played };
}

/** Leaves nothing behind, and does not touch a file that is already there. */
export function checkWritable(out: string): void {
  try {
    const found = statSync(out, { throwIfNoEntry: false });
    if (found && !found.isFile()) {
      throw new Error(found.isDirectory() ? 'it is a directory' : 'it is not a regular file');
    }
    writeFileSync(draftOf(out), '');
    rmSync(draftOf(out));
  } catch (error) {
    throw cannotWriteOut(out, error);
  }
}

function cannotWriteOut(out: string, error: unknown): Error {
  const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  const cause = missing ? 'its folder does not exist' : messageOf(error).replace(draftOf(out), out);
  return fileError(`Cannot write ${out} (${cause}). Give --out another file.`);
}

async function takeSnapshot(worker: WorkerClient, request: SnapshotRequest) {
  const { spec, seed, tick } = request;
  const first = await playCapturing(worker, request, spec);
  const met = first.played.record.fault;
  const fault = request.fault ?? (met?.tick === tick ? met : undefined);
  // A process that died without a word took the state with it, so this play stops short of that.
  const lost = !first.captured && first.played.notes.fatal;
  const { hangTimeoutS, memoryMb } = spec.setup.limits;
  const setup = { ...spec.setup, limits: { ...spec.setup.limits, memoryMb: memoryMb * 2 } };
  const {
    state = null,
    recording,
    captured,
  } = lost
    ? await playCapturing(worker, request, { ...spec, setup, stop: { atTick: tick } })
    : first;
  // A fault in `create` or `save` leaves no state, and the file still replays to that fault.
  const holdsFault = fault !== undefined && met?.tick === tick;
  if (!recording || !(captured || holdsFault)) throw noState(first.played.record, tick);

  const earlier = recording.log.ticks.findLastIndex((issued) => issued < tick) + 1;
  const last = fault?.hook === 'tick' ? first.inputsAtTick : [];
  const log = {
    ticks: [...recording.log.ticks.slice(0, earlier), ...last.map(() => tick)],
    inputs: [...recording.log.inputs.slice(0, earlier), ...last],
  };
  const checkpoints = recording.checkpoints.filter((checkpoint) => checkpoint.tick <= tick);
  const snapshot = assembleSnapshot(
    worker.game.name,
    { seed, scenario: spec.setup.scenario, options: spec.setup.options },
    { tick, log, checkpoints, state },
    { build: worker.build.hash, node: process.version, fault, limits: { hangTimeoutS, memoryMb } },
  );
  return { snapshot, played: first.played };
}

async function playCapturing(worker: WorkerClient, request: SnapshotRequest, spec: PlayRequest) {
  const { seed, tick, signal, onTick } = request;
  const log = spec.inputs;
  let inputsAtTick: Json[] = log?.inputs.filter((_, index) => log.ticks[index] === tick) ?? [];
  const observers = {
    capture: { atTick: tick },
    inputs: log ? undefined : { atTick: tick },
    progress: onTick && (true as const),
  };
  const played = await worker.playOne(
    { ...observing(spec, observers), keep: 'all' },
    { id: 'snapshot', seed },
    {
      progress: onTick,
      inputs({ inputs }) {
        inputsAtTick = inputs;
      },
    },
  );
  if (signal?.aborted) throw new Interrupted();
  const recording: Pick<Recording, 'log' | 'checkpoints'> | undefined = log
    ? { log, checkpoints: spec.observers?.verify?.checkpoints ?? [] }
    : played.recordingText && JSON.parse(played.recordingText);
  const state = played.observed.capture;
  return { played, state, captured: state !== undefined, recording, inputsAtTick };
}

function noState({ reason, ticks }: RunRecord, tick: number): Error {
  const earlier = Math.min(ticks, tick) - 1;
  const advice =
    earlier >= 0 ? `Try --tick ${earlier}.` : '`runback replay` meets that fault again.';
  return usageError(
    `There is no state to capture at tick ${tick}. The replay failed: ${reason.split('\n')[0]}\n${advice}`,
  );
}
