// What a smaller run must still show: a run's fault, one of its symptoms, or its win.

import { usageError } from '../../errors.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import {
  allowPatternOf,
  type Symptom,
  type SymptomKind,
  soleSymptom,
} from '../../formats/symptom.js';
import type { Replay } from '../../replay/replay.js';
import { staysFrozen } from '../../replay/symptoms.js';
import type { PlayRequest } from '../../workers/protocol.js';
import { callsTo, failsAlike, needShrinkableFault, reproduce } from './reproduce.js';

/** What one play showed, and the calls of `tick` that this took. */
export interface Shown {
  calls: number;
  fault?: Fault;
  symptom?: Symptom;
}

export interface Aim {
  /** This is the snapshot's `frozenFor`. */
  frozenFor?: number;
  /** Plays the run's own inputs, and refuses the run if that does not show it again. */
  reproduce(whole: Replay): Promise<Shown>;
  shownBy(candidate: Replay): Promise<Shown | undefined>;
}

export function chooseAim(run: RunRecord, kind: SymptomKind | undefined): Aim {
  const { id, symptoms } = run;
  const kinds = [...new Set(symptoms?.map((it) => it.kind))];
  if (!kind && (run.fault || kinds.length === 0)) return faultAim(needShrinkableFault(run));
  const wanted = kind ? symptoms?.find((it) => it.kind === kind) : soleSymptom(symptoms);
  if (wanted) return symptomAim(run, wanted);
  const refuse = (why: string) => usageError(`Cannot shrink ${id}: ${why}`);
  const choices = kinds.map((it) => `--symptom ${it}`).join(' or ');
  if (!symptoms) {
    throw refuse(
      `it was not watched for symptoms. \`runback start seed=${run.seed}\`, with the run's words, gives a run that is.`,
    );
  }
  if (!kind) throw refuse(`it has no fault, and several kinds of symptom. Choose ${choices}.`);
  throw refuse(`it showed no ${kind}. ${choices ? `Choose ${choices}.` : 'It has no symptom.'}`);
}

export function faultAim(wanted: Fault): Aim {
  return {
    async reproduce(whole) {
      const { record } = await reproduce(whole);
      return { calls: callsTo(wanted), fault: record.fault };
    },
    async shownBy(candidate) {
      const { record, observed } = await candidate.play({ observers: { outcomeTick: true } });
      const { fault } = record;
      if (!failsAlike(wanted, fault)) return undefined;
      // No real run goes on after its outcome, so a fault that comes later is another one.
      const calls = callsTo(fault);
      return (observed.outcomeTick ?? Infinity) < calls ? undefined : { calls, fault };
    },
  };
}

/** Has the judge give a replay's verdict, with a time limit just past its last tick. */
export function withinItsTicks({ source, worker }: Replay): Partial<PlayRequest> {
  const { seed, limits, ...setup } = source.setup;
  const seconds = ((source.lastTick ?? 0) + 1) / (worker.game.ticksPerSecond ?? 1);
  const overallTimeoutS = Math.min(limits.overallTimeoutS || Infinity, seconds);
  return { setup: { ...setup, limits: { ...limits, overallTimeoutS } }, stop: undefined };
}

export const winAim: Pick<Aim, 'shownBy'> = {
  async shownBy(candidate) {
    const { verdict, lasted, ticks } = (await candidate.play(withinItsTicks(candidate))).record;
    const isWon = verdict === 'success' && !lasted && ticks <= (candidate.source.lastTick ?? 0);
    return isWon ? { calls: ticks } : undefined;
  },
};

export function symptomAim(run: Pick<RunRecord, 'id' | 'ticks'>, wanted: Symptom): Aim {
  const frozenFor = wanted.kind === 'frozen' ? run.ticks - wanted.tick : undefined;
  const shownBy = (candidate: Replay) =>
    frozenFor ? freezesAlike(wanted, candidate, frozenFor) : showsAlike(wanted, candidate);
  return {
    frozenFor,
    shownBy,
    async reproduce(whole) {
      const lastTick = callsToShow(wanted, run.ticks);
      const shown = await shownBy(whole.with({ lastTick, fault: undefined }));
      if (shown) return shown;
      const cause =
        wanted.kind === 'logged_error'
          ? 'If the bot logs it, no input leads to it. Otherwise `runback doctor`'
          : '`runback doctor`';
      throw usageError(
        `Cannot shrink ${run.id}: playing its inputs again did not show its ${wanted.kind}. ${cause} looks for the cause.`,
      );
    },
  };
}

/** An error is logged within the call that starts at its tick, and growth takes the whole run to show. */
function callsToShow({ kind, tick }: Symptom, length: number): number {
  if (kind === 'growth') return length;
  return kind === 'logged_error' ? Math.min(tick + 1, length) : tick;
}

async function showsAlike(wanted: Symptom, candidate: Replay): Promise<Shown | undefined> {
  const { record, observed } = await candidate.play({
    observers: { symptoms: true, outcomeTick: true },
  });
  const symptom = record.symptoms?.find(
    (it) => allowPatternOf(it) === allowPatternOf(wanted) && it.site === wanted.site,
  );
  if (!symptom) return undefined;
  const calls = callsToShow(symptom, record.ticks);
  return (observed.outcomeTick ?? Infinity) < calls ? undefined : { calls, symptom };
}

async function freezesAlike(wanted: Symptom, candidate: Replay, frozenFor: number) {
  const symptom = await staysFrozen(candidate, frozenFor);
  // A game that never began is not the freeze of one that did.
  const isAlike =
    symptom?.period === wanted.period && (symptom?.tick === 0) === (wanted.tick === 0);
  return symptom && isAlike ? { calls: candidate.source.lastTick ?? 0, symptom } : undefined;
}
