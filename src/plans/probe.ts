// A plan's check on itself: is a run in a used worker the same as one in a fresh worker?
import type { Warning } from '../errors.js';
import type { RunRecord } from '../play/record.js';
import { diff } from '../state/diff.js';
import type { Json } from '../state/json.js';
import type { Played } from '../workers/player.js';

/** Plays a seed once more, in the worker under test. Nothing if the plan was stopped. */
export type PlayAgain = (seed: number, isolate: boolean) => Promise<Played | undefined>;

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

/** The lowest seed that had fresh modules. A run that faulted leaves no used worker behind. */
export function chooseReference(played: Played[]): RunRecord | undefined {
  const usable = played
    .filter(({ notes, record }) => notes.fresh && !notes.fatal && record.verdict !== 'aborted')
    .map(({ record }) => record)
    .sort((a, b) => a.seed - b.seed);
  return usable.find((record) => !record.fault) ?? usable[0];
}

/** `'stopped'` where it could not finish. */
export async function probe(
  reference: RunRecord,
  isolate: boolean,
  playAgain: PlayAgain,
): Promise<Warning | 'sound' | 'stopped'> {
  const { seed } = reference;
  const differenceIn = ({ record }: Played) =>
    diff(essenceOf(reference), essenceOf(record)).differences[0]?.path;

  let again = await playAgain(seed, isolate);
  if (again?.notes.fresh && !isolate && !differenceIn(again)) again = await playAgain(seed, false);
  if (!again) return 'stopped';
  const leaked = differenceIn(again);
  if (leaked === undefined) return 'sound';

  const isolated = again.notes.fresh ? again : await playAgain(seed, true);
  if (!isolated) return 'stopped';
  const unstable = differenceIn(isolated);
  if (unstable === undefined) {
    return {
      code: 'module_state',
      message:
        `Seed ${seed} played differently (${leaked}) after other runs, so the game keeps state in ` +
        'a module. The plan started over with fresh modules for every run, and its records are ' +
        'right. Resetting that state in create() would make it faster.',
    };
  }
  return {
    code: 'nondeterministic',
    message:
      `Seed ${seed} played differently (${unstable}) twice from fresh modules, so these runs will ` +
      'not replay. Look for randomness or time that Runback cannot replace, such as crypto, ' +
      'process.hrtime or a real timer.',
  };
}
