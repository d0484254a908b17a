// A game with `isolate: false` promises that used modules play as fresh ones do. This file checks that.
import { isDeepStrictEqual } from 'node:util';
import type { Warning } from '../errors.js';
import type { RunRecord } from '../formats/run-record.js';
import { diff } from '../state/diff.js';
import type { Json } from '../state/json.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest, RunKey } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { withSlowTicks } from './slow-ticks.js';

export type BatchWorker = Pick<WorkerClient, 'play' | 'stopped' | 'game'>;

export interface CheckedBatch {
  /** These runs are known to be right, or were cut short by a stop. */
  played: PlayedRun[];
  /** The promise is broken, or the game does not repeat at all. Later runs need fresh modules. */
  warning?: Warning;
}

/** A worker's reference is its first run of a plan, with a count of that plan's runs on fresh modules. */
const references = new WeakMap<BatchWorker, { record: RunRecord; freshRuns: number }>();

export const wasAborted = ({ record }: PlayedRun): boolean => record.verdict === 'aborted';

/** A hang, a death and running out of memory come at no exact place, so a second play may differ. */
export const mustRepeat = ({ notes, record: { fault } }: PlayedRun): boolean =>
  !notes.fatal && (!fault || fault.kind === 'error' || fault.kind === 'invariant');

/** Plays a batch, with all the second plays that its runs need before they are stored. */
export async function playChecked(
  worker: BatchWorker,
  request: PlayRequest,
  keys: RunKey[],
): Promise<CheckedBatch> {
  const batch = await playIsolated(worker, request, keys);
  const sound = batch.warning ? { ...request, isolate: true } : request;
  return { ...batch, played: await withSlowTicks(worker, sound, batch.played) };
}

/** Plays a batch, and ends it with a check of the worker if any of its runs was on used modules. */
async function playIsolated(
  worker: BatchWorker,
  request: PlayRequest,
  keys: RunKey[],
): Promise<CheckedBatch> {
  const playFresh = (some: RunKey[]) => worker.play({ ...request, isolate: true }, some);
  // A paced run waits for most of its time, so used modules would save it nothing.
  if (request.isolate || worker.game.isolate || request.observers?.live?.pace)
    return { played: await playFresh(keys) };

  // The reference is not the run that first used the modules, or a cache of its seed would pass.
  const played: PlayedRun[] = [];
  const left = [...keys];
  let reference = references.get(worker);
  if (reference?.record.planId !== (request.plan?.id ?? null)) reference = undefined;
  while ((reference?.freshRuns ?? 0) < 2 && left.length > 0 && !worker.stopped) {
    const [run] = await playFresh(left.splice(0, 1));
    if (run) played.push(run);
    if (!run || run.record.fault || wasAborted(run)) continue;
    reference ??= { record: run.record, freshRuns: 0 };
    reference.freshRuns++;
    references.set(worker, reference);
  }
  if (!reference || left.length === 0) return { played };

  const rest = await worker.play({ ...request, isolate: false }, left);
  // The modules that a fault or a new process replaced can no longer be checked.
  const replacedAt = rest.findLastIndex(({ notes, record }) => notes.fresh || record.fault);
  const needsCheck = (run: PlayedRun) => !run.notes.fresh && !wasAborted(run);
  const checkable = rest.slice(replacedAt + 1).filter(needsCheck);
  const again = checkable.length > 0 && (await playAgain(worker, request, reference.record, false));
  const path = again ? firstDifference(reference.record, again.record) : undefined;
  const passed = new Set(again && !again.notes.fresh && path === undefined ? checkable : []);
  const unchecked = new Set(rest.filter((run) => needsCheck(run) && !passed.has(run)));
  played.push(
    ...rest.filter((run) => !unchecked.has(run)),
    ...(await playFresh(Array.from(unchecked, ({ record: { id, seed } }) => ({ id, seed })))),
  );
  if (path === undefined) return { played };
  const warning = await checkRepeats(worker, request, reference.record);
  return { played, warning: warning ?? moduleState(reference.record.seed, path) };
}

/** Plays a run once more on fresh modules, and warns if it comes out differently. */
export async function checkRepeats(
  worker: BatchWorker,
  request: PlayRequest,
  record: RunRecord,
): Promise<Warning | undefined> {
  const again = await playAgain(worker, request, record, true);
  if (!again) return undefined;
  const path = firstDifference(record, again.record);
  if (worker.game.runtime !== 'program')
    return path === undefined ? undefined : nondeterministic(record.seed, path);
  // A program's state may be little more than its last report, so the earlier ones count too.
  const isSame =
    path === undefined && isDeepStrictEqual(record.reportedHashes, again.record.reportedHashes);
  return isSame ? undefined : programDiffers(record.seed, path ?? 'in what it reported on the way');
}

/** The result is undefined if the plan was stopped. */
async function playAgain(
  worker: BatchWorker,
  request: PlayRequest,
  { seed }: RunRecord,
  isolate: boolean,
) {
  const unobserved = { setup: request.setup, plan: request.plan, isolate };
  const [played] = await worker.play(unobserved, [{ id: 'check', seed }]);
  return played && !wasAborted(played) ? played : undefined;
}

/** Gives the part of a record that follows from its build, setup and limits. */
export function deterministicFields(record: RunRecord): Json {
  const { verdict, ticks, reason, stateHash, metrics, events, timeline, pauses } = record;
  const fields = { verdict, ticks, reason, stateHash, metrics, events, timeline, pauses };
  return { ...fields, diagnostics: record.diagnostics } as unknown as Json;
}

function firstDifference(a: RunRecord, b: RunRecord): string | undefined {
  return diff(deterministicFields(a), deterministicFields(b)).differences[0]?.path;
}

function moduleState(seed: number, path: string): Warning {
  return {
    code: 'module_state',
    message:
      `Seed ${seed} played differently (${path}) after other runs, so the game keeps state in a ` +
      'module, although it declares isolate: false. The runs since the last check were played ' +
      'again, and the rest have fresh modules. Remove that line, or reset the state in create().',
  };
}

function nondeterministic(seed: number, path: string): Warning {
  return {
    code: 'nondeterministic',
    message:
      `Seed ${seed} played differently (${path}) twice from fresh modules, so these runs will ` +
      'not replay. `runback doctor` finds the cause, such as crypto, process.hrtime, or a save() ' +
      'that changes the world.',
  };
}

function programDiffers(seed: number, path: string): Warning {
  return {
    code: 'nondeterministic',
    message:
      `Seed ${seed} played differently (${path}) in two processes, so these runs will not replay. ` +
      "Runback cannot hold a program's clock or randomness still. Seed every generator from the " +
      "run's seed, and count ticks in place of time. `runback doctor` finds the first difference.",
  };
}
