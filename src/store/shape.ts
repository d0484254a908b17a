// What a line must hold before any reader is handed it: people edit these files by hand.
import { isObject } from '../state/json.js';

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === 'string';
const number: Check = (value) => typeof value === 'number';
const orNone = (check: Check) => (value: unknown) =>
  value === null || value === undefined || check(value);
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check);
const mapOf = (check: Check) => (value: unknown) =>
  isObject(value) && Object.values(value).every(check);

const having = (shape: Record<string, Check>) => (value: unknown) =>
  isObject(value) && Object.entries(shape).every(([key, check]) => check(value[key]));
const scanOf = (finding: Record<string, Check>) =>
  orNone(having({ changed: isObject, findings: listOf(having({ kind: text, ...finding })) }));

const SHARED = {
  id: text,
  game: text,
  build: text,
  scenario: text,
  seed: number,
  options: isObject,
  limits: mapOf(number),
  metrics: mapOf(isObject),
  startedAt: text,
};

const SHAPES = {
  runs: Object.entries<Check>({
    ...SHARED,
    planId: orNone(text),
    verdict: text,
    reason: text,
    ticks: number,
    events: listOf(isObject),
    timeline: listOf(isObject),
    pauses: listOf(isObject),
    milestones: listOf(isObject),
    dropped: isObject,
    log: orNone(listOf(isObject)),
    fault: orNone(isObject),
    scan: scanOf({ agents: Array.isArray, tiles: Array.isArray, tasks: listOf(isObject) }),
  }),
  plans: Object.entries<Check>({
    ...SHARED,
    state: text,
    total: number,
    finished: number,
    successes: number,
    verdicts: mapOf(number),
    reasons: listOf(isObject),
    shortest: listOf(isObject),
    funnel: listOf(isObject),
    milestones: listOf(text),
    warnings: listOf(isObject),
    scan: scanOf({ task: orNone(text), example: having({ id: text }) }),
  }),
};

/** The first key that is missing, or holds the wrong kind of value. */
export function badKey(table: keyof typeof SHAPES, entry: Record<string, unknown>) {
  return SHAPES[table].find(([key, check]) => !check(entry[key]))?.[0];
}
