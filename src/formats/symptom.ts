import { SYMPTOM_KINDS } from '../game/symptom-kinds.js';
import type { Json } from '../state/json.js';

export { SYMPTOM_KINDS };

export type SymptomKind = (typeof SYMPTOM_KINDS)[number];

/** A sign that a game is broken although it plays on. The build, setup and limits determine all of it. */
export interface Symptom {
  kind: SymptomKind;
  /** The NaN or the error first appeared, the growth was first measured, or the state froze. */
  tick: number;
  /** `nan` and `growth`: a path in the state, or one under `agents.ID` or `metrics`. */
  path?: string;
  /** The path with `*` for each index and id, where that differs from it. */
  pathPattern?: string;
  /** `logged_error`: the start of the group's first message, and its `file:line:column`. */
  message?: string;
  site?: string | null;
  /** `logged_error`: how often the run logged it. */
  count?: number;
  /** `growth`: the collection's size at a few ticks, in order. */
  sizes?: { tick: number; size: number }[];
  /** `frozen`: the state repeats after this many ticks. It is 1 for a state that stands still. */
  period?: number;
  /** `frozen`: these paths go on changing, and were taken for clocks. */
  clocks?: string[];
  /** `frozen`: the last input before `tick`, or null if there was none. */
  lastInput?: { tick: number; input: Json } | null;
  /** A second play did not give the exact tick, so the symptom may have begun before `tick`. */
  approximate?: true;
}

/** A number, or a hexadecimal id. */
const VARYING =
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b(0x)?(?=[a-f]*\d)[\da-f]{6,}\b|-?\d+(\.\d+)?(e[+-]?\d+)?/gi;

/** Two errors are one group if they differ only in their numbers. */
export function messagePattern(message: string): string {
  return message.replace(VARYING, '*');
}

/** Gives the line for `allow` that quiets a symptom. Two symptoms with one pattern are one group. */
export function allowPatternOf(
  symptom: Pick<Symptom, 'kind' | 'path' | 'pathPattern' | 'message'>,
): string {
  const { kind, path, pathPattern, message = '' } = symptom;
  if (kind === 'frozen') return kind;
  return `${kind}:${kind === 'logged_error' ? messagePattern(message) : (pathPattern ?? path)}`;
}

/** Gives the earliest of a run's symptoms, if all are of one kind. */
export function soleSymptom(symptoms: Symptom[] = []): Symptom | undefined {
  const [first] = symptoms;
  return symptoms.every(({ kind }) => kind === first?.kind) ? first : undefined;
}
