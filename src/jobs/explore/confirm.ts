// A search may have loaded its way to a state, so only a replay from the seed shows that a player can get there.
import type { Recording } from '../../formats/recording.js';
import { type Fault, type RunRecord, SCHEMA } from '../../formats/run-record.js';
import type { Candidate } from '../../formats/search.js';
import { allowPatternOf, type Symptom } from '../../formats/symptom.js';
import type { Replay } from '../../replay/replay.js';
import { isStuck } from '../../replay/verify.js';
import { newRunId } from '../../store/ids.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { PlayRequest } from '../../workers/protocol.js';
import { type Aim, faultAim, symptomAim, winAim, withinItsTicks } from '../shrink/aim.js';
import { callsTo, failsAlike } from '../shrink/reproduce.js';

/** The built-in bot holds a choice for fewer ticks than this, and then calls `moves` again. */
const BOT_LEEWAY = 64;

/** A goal says how one candidate is played for the record, and what that record must show. */
export interface Goal {
  /** The candidate's inputs take this many calls of `tick`. */
  calls: number;
  /** What cannot be shrunk has no aim. */
  aim?: Pick<Aim, 'shownBy'>;
  /** `replay` has a log and a last tick. */
  request(replay: Replay): Partial<PlayRequest>;
  isShown(played: PlayedRun): boolean;
}

export function goalOf(candidate: Candidate): Goal {
  const { ticks } = candidate;
  if (candidate.kind === 'symptom') return symptomGoal(candidate.symptom, ticks);
  const { fault } = candidate.ending;
  if (fault) return faultGoal(fault);
  return {
    calls: ticks,
    aim: winAim,
    request: withinItsTicks,
    isShown: ({ record }) => record.verdict === 'success' && !record.lasted,
  };
}

/** A hang is interrupted at no fixed line, and memory runs out in no fixed hook. */
export function isSameCause(wanted: Fault, met: Fault | undefined): boolean {
  if (!isStuck(wanted)) return failsAlike(wanted, met);
  return met?.kind === wanted.kind && (met.kind === 'memory' || met.hook === wanted.hook);
}

/** No real run goes on after its outcome, so a fault that comes later is none. */
export function faultOf({ record: { fault }, observed }: PlayedRun): Fault | undefined {
  return fault && (observed.outcomeTick ?? Infinity) >= callsTo(fault) ? fault : undefined;
}

/** Says how far to play a log that should end in this fault. */
export function toMeet(fault: Fault, calls: number): Partial<PlayRequest> {
  if (fault.hook === 'bot') return { botFrom: calls, stop: { atTick: calls + BOT_LEEWAY } };
  return { stop: { atTick: fault.kind === 'memory' ? 2 * calls + 1 : calls } };
}

function faultGoal(fault: Fault): Goal {
  return {
    calls: callsTo(fault),
    aim: isStuck(fault) || fault.hook === 'bot' ? undefined : faultAim(fault),
    request: ({ source }) => toMeet(fault, source.lastTick as number),
    isShown: (played) => isSameCause(fault, faultOf(played)),
  };
}

export function symptomLike(wanted: Symptom, { symptoms }: RunRecord): Symptom | undefined {
  return symptoms?.find(
    (it) => allowPatternOf(it) === allowPatternOf(wanted) && it.site === wanted.site,
  );
}

function symptomGoal(symptom: Symptom, ticks: number): Goal {
  const isFrozen = symptom.kind === 'frozen';
  return {
    calls: isFrozen ? symptom.tick : ticks,
    aim: symptomAim({ id: '', ticks }, symptom),
    // Any game stands still once a log ends, so the bot plays on until a limit ends the run.
    request: ({ source }) => (isFrozen ? { botFrom: source.lastTick, stop: undefined } : {}),
    isShown: ({ record }) => symptomLike(symptom, record) !== undefined,
  };
}

/** Plays a replay on fresh modules as a run of an exploration, ready to be stored. */
export async function playForRecord(
  exploration: string,
  replay: Replay,
  changes: Partial<PlayRequest> = {},
): Promise<PlayedRun> {
  const id = newRunId();
  const { log = { ticks: [], inputs: [] }, setup } = replay.source;
  const observers = { startHash: true, symptoms: true, outcomeTick: true } as const;
  const played = await replay.play(
    {
      ...changes,
      keep: 'all',
      plan: { id: exploration },
      observers: { ...observers, screenshot: { group: id } },
    },
    undefined,
    id,
  );

  // A play that was cut to its ticks still ran under the exploration's limits.
  const record = { ...played.record, limits: setup.limits };
  // A process that died took its recording with it, and the bot would not give these inputs again.
  const recording: Recording = {
    schema: SCHEMA,
    id,
    log,
    checkpoints: [],
    botFrom: changes.botFrom,
  };
  const recordingText = played.recordingText || JSON.stringify(recording);
  return { ...played, record, recordText: JSON.stringify(record), recordingText };
}
