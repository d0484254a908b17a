import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fileError, messageOf, usageError } from '../errors.js';
import type { Recording } from '../formats/recording.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import { assembleSnapshot } from '../play/assemble-snapshot.js';
import { noteOutput } from '../project/folder/own-outputs.js';
import type { Json } from '../state/json.js';
import { draftOf, replaceFile } from '../store/files.js';
import { isGzipName } from './read-snapshot.js';
import type { Replay } from './replay.js';
import { frozenIn } from './symptoms.js';

interface SnapshotRequest {
  /** The replay may go past this tick, to reach a checkpoint or to make a call that fails. */
  tick: number;
  /** This fault belongs to the tick. The default is the one that the play meets there. */
  fault?: Fault;
  /** The default follows from the stored run, if that was frozen by this tick. */
  frozenFor?: number;
  onTick?(tick: number): void;
}

/** Writes the snapshot of one tick, and returns the play too, for the caller to verify. */
export async function writeSnapshot(out: string, replay: Replay, request: SnapshotRequest) {
  checkWritable(out);
  const { snapshot, played } = await takeSnapshot(replay, request);
  const text = `${JSON.stringify(snapshot)}\n`;
  const bytes = isGzipName(out) ? gzipSync(text) : Buffer.from(text);
  try {
    replaceFile(out, bytes);
  } catch (error) {
    throw cannotWriteOut(out, error);
  }
  noteOutput(dirname(replay.worker.build.dir), out);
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

async function takeSnapshot(replay: Replay, request: SnapshotRequest) {
  const { tick } = request;
  const { worker, source } = replay;
  const { limits, ...setup } = source.setup;
  const { hangTimeoutS, memoryMb } = limits;
  const first = await playCapturing(replay, request);
  const met = first.played.record.fault;
  const fault = request.fault ?? (met?.tick === tick ? met : undefined);
  // A process that died silently took the state with it, so a second play stops short of that.
  const shorter = replay.with({
    setup: { ...setup, limits: { ...limits, memoryMb: memoryMb * 2 } },
    lastTick: tick,
    fault: undefined,
  });
  const isLost = first.state === undefined && first.played.notes.fatal;
  const { state, recording } = isLost ? await playCapturing(shorter, request) : first;
  // A fault in `create` or `save` leaves no state, and the file still replays to that fault.
  const holdsFault = fault !== undefined && met?.tick === tick;
  if (!recording || (state === undefined && !holdsFault)) throw noState(first.played.record, tick);

  const earlier = recording.log.ticks.findLastIndex((issued) => issued < tick) + 1;
  const last = fault?.hook === 'tick' ? first.inputsAtTick : [];
  const log = {
    ticks: [...recording.log.ticks.slice(0, earlier), ...last.map(() => tick)],
    inputs: [...recording.log.inputs.slice(0, earlier), ...last],
  };
  const checkpoints = recording.checkpoints.filter((checkpoint) => checkpoint.tick <= tick);
  const { run } = source;
  const since = frozenIn(run?.symptoms)?.tick ?? Infinity;
  const frozenFor = request.frozenFor ?? (run && since <= tick ? run.ticks - since : undefined);
  const snapshot = assembleSnapshot(
    worker.game.name,
    setup,
    { tick, log, checkpoints, state: state ?? null },
    {
      build: worker.build.hash,
      node: process.version,
      fault,
      frozenFor,
      limits: { hangTimeoutS, memoryMb },
    },
  );
  return { snapshot, played: first.played };
}

async function playCapturing(replay: Replay, { tick, onTick }: SnapshotRequest) {
  const { log, checkpoints = [] } = replay.source;
  let inputsAtTick: Json[] = log?.inputs.filter((_, index) => log.ticks[index] === tick) ?? [];
  const { played, state } = await replay.stateAt(
    tick,
    {
      keep: 'all',
      observers: { inputs: log ? undefined : { atTick: tick }, progress: onTick && true },
    },
    {
      progress: onTick,
      inputs({ inputs }) {
        inputsAtTick = inputs;
      },
    },
  );
  const recording: Pick<Recording, 'log' | 'checkpoints'> | undefined = log
    ? { log, checkpoints }
    : played.recordingText && JSON.parse(played.recordingText);
  return { played, state, recording, inputsAtTick };
}

function noState({ reason, ticks }: RunRecord, tick: number): Error {
  const earlier = Math.min(ticks, tick) - 1;
  const advice =
    earlier >= 0 ? `Try --tick ${earlier}.` : '`runback replay` meets that fault again.';
  return usageError(
    `There is no state to capture at tick ${tick}. The replay failed: ${reason.split('\n')[0]}\n${advice}`,
  );
}
