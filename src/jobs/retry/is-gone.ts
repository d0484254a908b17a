// A finding or a symptom is gone only from a run that had every chance to show it again.
import { isFault, type RunRecord } from '../../formats/run-record.js';
import { type ShownKind, shows } from '../../formats/shown-kinds.js';
import type { Symptom } from '../../formats/symptom.js';
import { isAllowed } from '../../play/symptoms/allow.js';

export interface KindCheck {
  /** `unchecked` means that the run did not show it, but that this proves nothing. */
  status: 'gone' | 'still_there' | 'unchecked';
  /** The run shows it at this tick, if it is still there. */
  tick?: number;
  why?: 'fault' | 'scan_failed' | 'not_looked_for' | 'allowed' | 'ended_sooner';
}

/** This much of an earlier run is kept while the new one plays. */
export interface EarlierShowing extends Pick<RunRecord, 'verdict' | 'ticks'> {
  /** The kind had shown by this tick. For a run that was not looked at, it is the last. */
  shownBy: number;
  symptoms: Symptom[];
}

const TIMEOUTS = ['no_progress', 'paused_timeout', 'stalled_timeout', 'overall_timeout'];

const symptomsOf = (run: RunRecord, { kind }: ShownKind) =>
  run.symptoms?.filter((it) => it.kind === kind) ?? [];

const findingsOf = (run: RunRecord, { kind }: ShownKind) =>
  run.scan?.findings.filter((it) => it.kind === kind) ?? [];

export function showingOf(run: RunRecord, aim: ShownKind): EarlierShowing {
  const { verdict, ticks } = run;
  const symptoms = symptomsOf(run, aim);
  // Each symptom is a fault of its own, so the new run must reach the last. Growth takes all its sizes to show.
  const symptomTicks = symptoms.map(({ tick, sizes }) => sizes?.at(-1)?.tick ?? tick);
  const shownBy = symptoms.length > 0 ? Math.max(...symptomTicks) : findingsOf(run, aim)[0]?.tick;
  return { verdict, ticks, shownBy: shownBy ?? ticks, symptoms };
}

/** `allow` is that of today's adapter. */
export function checkKind(
  before: EarlierShowing,
  now: RunRecord,
  aim: ShownKind,
  allow: string[],
): KindCheck {
  const [first] = [...symptomsOf(now, aim), ...findingsOf(now, aim)];
  if (first) return { status: 'still_there', tick: first.tick };
  const doubts: Record<NonNullable<KindCheck['why']>, boolean> = {
    fault: isFault(now.verdict),
    scan_failed: aim.of === 'finding' && now.scan?.error !== undefined,
    not_looked_for: shows(now, aim) === undefined,
    allowed: before.symptoms.some(({ kind, path, message }) =>
      isAllowed(allow, kind, path ?? message),
    ),
    ended_sooner: endedSooner(before, now, aim),
  };
  const why = (Object.keys(doubts) as (keyof typeof doubts)[]).find((it) => doubts[it]);
  return why ? { status: 'unchecked', why } : { status: 'gone' };
}

function endedSooner(before: EarlierShowing, now: RunRecord, { of, kind }: ShownKind): boolean {
  // A game that was stuck until a limit, and is now won, has been played to its end.
  const wasStuck = (of === 'finding' || kind === 'frozen') && TIMEOUTS.includes(before.verdict);
  if (wasStuck && now.verdict === 'success') return false;
  // A state is seen to be frozen only well after it froze.
  const wasCutShort = kind === 'frozen' && now.verdict === 'overall_timeout';
  return now.ticks < (wasCutShort ? before.ticks : before.shownBy);
}
