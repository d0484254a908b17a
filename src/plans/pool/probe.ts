// A plan's check on itself: is a run in a used worker the same as one in a fresh worker?
import type { Warning } from '../../errors.js';
import { MAX_SEED } from '../../game/words.js';
import type { RunRecord } from '../../play/record.js';
import { diff } from '../../state/diff.js';
import type { Json } from '../../state/json.js';
import { newRunId } from '../../store/ids.js';
import type { Played, Player } from '../../workers/player.js';
import type { PlaySpec } from '../../workers/protocol.js';

/** Plays a seed once more, in the worker under test. Nothing if the plan was stopped. */
export type PlayAgain = (seed: number, isolate: boolean) => Promise<Played | undefined>;

export function playAgainOn(player: Player, spec: PlaySpec): PlayAgain {
  return async (seed, isolate) => {
    const [played] = await player.play({ ...spec, isolate, fullLog: false }, [
      { id: newRunId(), seed },
    ]);
    return played?.record.verdict === 'aborted' ? undefined : played;
  };
}

/** The probe waits for a worker with some use, so that a leak has had chances to happen. */
export const isUsedEnough = ({ runs, ms }: { runs: number; ms: number }) =>
  runs >= 30 || (runs >= 2 && ms >= 150);

/**
 * For a plan whose runs are played elsewhere: uses a worker on the seeds after its `first` run, and
 * then probes it. `'unknown'` if they all fault, since a fault is followed by fresh modules.
 */
export async function probeAlone(
  player: Player,
  spec: PlaySpec,
  first: Played,
): Promise<Finding | 'unknown'> {
  const playAgain = playAgainOn(player, spec);
  const isolate = spec.isolate ?? false;
  const played = [first];
  const startMs = performance.now() - first.record.durationMs;
  while (!isUsedEnough({ runs: played.length, ms: performance.now() - startMs })) {
    const run = await playAgain(((first.record.seed + played.length - 1) % MAX_SEED) + 1, isolate);
    if (!run) return 'stopped';
    played.push(run);
  }
  const finding = await probe(chooseSample(played), isolate, playAgain);
  return finding === 'sound' && played.every(({ record }) => record.fault) ? 'unknown' : finding;
}

/** All in a record that follows from build, setup and limits. */
export function essenceOf(record: RunRecord): Json {
  const { verdict, ticks, reason, stateHash, metrics, events, timeline, pauses, diagnostics } =
    record;
  const essence = {
    verdict,
    ticks,
    reason,
    stateHash,
    metrics,
    events,
    timeline,
    pauses,
    diagnostics,
  };
  return essence as unknown as Json;
}

export interface Sample {
  /** Up to two runs that had fresh modules, lowest seed first. */
  references: RunRecord[];
  /** The latest run on modules that others had used. */
  witness: RunRecord | undefined;
}

export function chooseSample(played: Played[]): Sample {
  const whole = played.filter(({ notes, record }) => !notes.fatal && record.verdict !== 'aborted');
  const fresh = whole
    .filter(({ notes }) => notes.fresh)
    .map(({ record }) => record)
    .sort((a, b) => a.seed - b.seed);
  // A run that faulted leaves no used worker behind.
  const faultless = fresh.filter((record) => !record.fault);
  return {
    references: faultless.length > 0 ? faultless.slice(0, 2) : fresh.slice(0, 1),
    witness: whole.findLast(({ notes }) => !notes.fresh)?.record,
  };
}

/** `'stopped'` where it could not finish. */
export type Finding = Warning | 'sound' | 'stopped';

/** Plays the references again on used modules, and if need be the witness on fresh ones. */
export async function probe(
  { references, witness }: Sample,
  isolate: boolean,
  playAgain: PlayAgain,
): Promise<Finding> {
  /** Two plays of a seed differ. Whether its fresh one repeats tells a leak from chance. */
  const explain = async (fresh: RunRecord, leaked: string): Promise<Finding> => {
    const isolated = await playAgain(fresh.seed, true);
    if (!isolated) return 'stopped';
    const unstable = firstDifference(fresh, isolated.record);
    return unstable === undefined
      ? moduleState(fresh.seed, leaked)
      : nondeterministic(fresh.seed, unstable);
  };

  for (const reference of references) {
    const { seed } = reference;
    let again = await playAgain(seed, isolate);
    if (again?.notes.fresh && !isolate && firstDifference(reference, again.record) === undefined) {
      again = await playAgain(seed, false);
    }
    if (!again) return 'stopped';
    const path = firstDifference(reference, again.record);
    if (path !== undefined) {
      return again.notes.fresh ? nondeterministic(seed, path) : explain(reference, path);
    }
  }

  // A cache that a worker's first seed filled shows only in other seeds. A second reference is one,
  // and spares the worker from evaluating its modules again, which would leave its code slower.
  if (!witness || references.length > 1) return 'sound';
  const alone = await playAgain(witness.seed, true);
  if (!alone) return 'stopped';
  const cached = firstDifference(alone.record, witness);
  return cached === undefined ? 'sound' : explain(alone.record, cached);
}

function firstDifference(a: RunRecord, b: RunRecord): string | undefined {
  return diff(essenceOf(a), essenceOf(b)).differences[0]?.path;
}

function moduleState(seed: number, path: string): Warning {
  return {
    code: 'module_state',
    message:
      `Seed ${seed} played differently (${path}) after other runs, so the game keeps state in ` +
      'a module. The plan started over with fresh modules for every run, and its records are ' +
      'right. Resetting that state in create() would make it faster.',
  };
}

function nondeterministic(seed: number, path: string): Warning {
  return {
    code: 'nondeterministic',
    message:
      `Seed ${seed} played differently (${path}) twice from fresh modules, so these runs will ` +
      'not replay. `runback doctor` finds the cause, such as crypto, process.hrtime, a real ' +
      'timer, or a save() that changes the world.',
  };
}
