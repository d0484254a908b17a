import type { Fault } from '../../formats/run-record.js';
import type { SnapshotFile } from '../../formats/snapshot.js';
import type { Symptom } from '../../formats/symptom.js';
import type { Replay } from '../../replay/replay.js';
import { symptomsOf } from '../../replay/symptoms.js';
import { faultOf, toMeet } from '../explore/confirm.js';
import { winAim } from '../shrink/aim.js';
import { callsTo } from '../shrink/reproduce.js';

export interface CaseCheck {
  /** `unchecked` means that the case could not be played as far as its fault, so it proves nothing. */
  status: 'fixed' | 'still_fails' | 'unchecked';
  /** This is the fault with its stack, or why the case is unchecked. */
  reason?: string;
  /** Today's code met this fault, which need not be the case's own. */
  fault?: Fault;
  /** A case that holds no fault fails by these too. */
  symptoms?: Symptom[];
}

export async function playSnapshot(opened: Replay): Promise<CaseCheck> {
  const { fault, log, game } = opened.source.origin as SnapshotFile;
  const today = opened.worker.game;
  // A page with no adapter is named after its folder, which differs between checkouts.
  if (game !== undefined && game !== today.name && today.runtime !== 'page')
    return { status: 'unchecked', reason: `It is a case of "${game}", not of "${today.name}".` };
  const check = await playCase(opened.with({ log, fault }));
  // The file of a bot's run may lack inputs that were lost with its process.
  const mayNeedBot = !opened.source.log && log.ticks.length === 0 && check.status === 'fixed';
  return mayNeedBot ? playCase(opened) : check;
}

/** Plays a replay as far as its fault was, and says whether it still fails on the way. */
export async function playCase(opened: Replay): Promise<CaseCheck> {
  const { fault: recorded, lastTick = 0, run } = opened.source;
  const replay = opened.with({ checkpoints: undefined, snapshot: undefined });
  const calls = recorded ? callsTo(recorded) : lastTick;
  const played = await replay.play({
    ...(recorded && toMeet(recorded, calls)),
    observers: { outcomeTick: true },
  });
  const fault = faultOf(played);
  if (fault) return { status: 'still_fails', reason: played.record.reason, fault };
  if (run?.verdict === 'success' && !run.lasted) {
    const isWon = await winAim.shownBy(replay);
    return isWon ? { status: 'fixed' } : { status: 'still_fails', reason: 'It no longer wins.' };
  }
  const { outcomeTick = Infinity } = played.observed;
  if (outcomeTick < calls) {
    const reason = `The game is now over at tick ${outcomeTick}, and the case needs ${calls} ticks.`;
    return { status: 'unchecked', reason };
  }
  const symptoms = recorded ? [] : await symptomsOf(replay);
  return symptoms.length > 0 ? { status: 'still_fails', symptoms } : { status: 'fixed' };
}
