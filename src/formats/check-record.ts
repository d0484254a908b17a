// People edit the logs by hand, so each line is checked before a reader gets it.
import { isObject } from '../state/json.js';
import { SYMPTOM_KINDS, type SymptomKind } from './symptom.js';

type ValueCheck = (value: unknown) => boolean;

const text: ValueCheck = (value) => typeof value === 'string';
const number: ValueCheck = (value) => typeof value === 'number';
const orNone = (check: ValueCheck) => (value: unknown) =>
  value === null || value === undefined || check(value);
const listOf = (check: ValueCheck) => (value: unknown) =>
  Array.isArray(value) && value.every(check);
const mapOf = (check: ValueCheck) => (value: unknown) =>
  isObject(value) && Object.values(value).every(check);

function having(shape: Record<string, ValueCheck>): ValueCheck {
  const checks = Object.entries(shape);
  return (value) => isObject(value) && checks.every(([key, check]) => check(value[key]));
}
const scanOf = (finding: Record<string, ValueCheck>) =>
  orNone(having({ changed: isObject, findings: listOf(having({ kind: text, ...finding })) }));

const origin = orNone(
  having({
    changed: isObject,
    repeats: orNone(having({ how: text, kind: text, id: text })),
    side: orNone(text),
    cell: orNone(having({ sweep: text, values: isObject })),
  }),
);

const optional = (check: ValueCheck) => (value: unknown) => value === undefined || check(value);
const amount: ValueCheck = (value) => Number.isFinite(value) && (value as number) >= 0;
const symptomsOf = (more: Record<string, ValueCheck> = {}) =>
  optional(
    listOf(
      having({
        kind: (kind) => SYMPTOM_KINDS.includes(kind as SymptomKind),
        tick: amount,
        ...{ path: optional(text), pathPattern: optional(text), message: optional(text) },
        ...{ site: orNone(text), count: optional(amount), period: optional(amount) },
        sizes: optional(listOf(having({ tick: amount, size: amount }))),
        clocks: optional(listOf(text)),
        lastInput: orNone(having({ tick: amount })),
        ...more,
      }),
    ),
  );
const costOf = (more: Record<string, ValueCheck>, example = {}) =>
  optional(
    having({
      ...{ usualMs: amount, earlyMs: optional(amount), lateMs: optional(amount), ...more },
      slowest: optional(having({ tick: amount, ms: amount, ...example })),
      unconfirmed: optional(having({ from: amount, to: amount, ms: amount, ...example })),
    }),
  );
const EXAMPLE = { seed: number, run: text };
const symptomRuns = optional(
  having({ watched: amount, withSymptoms: amount, byKind: mapOf(amount) }),
);

const measure = having({ kind: text, name: text, better: text });
const score = orNone(having({ measure, mean: orNone(number), interval: orNone(listOf(number)) }));

const ENTRY = { id: text, game: text, scenario: text, seed: number, startedAt: text };
const PLAYED = {
  origin,
  build: text,
  options: isObject,
  limits: mapOf(number),
  metrics: mapOf(isObject),
};
const STARTED = {
  ...ENTRY,
  measure: orNone(measure),
  sample: orNone(number),
  state: text,
  total: number,
  warnings: listOf(isObject),
  asked: orNone(having({ scenario: orNone(text), words: orNone(listOf(text)) })),
};
const SUMMED = {
  ...PLAYED,
  score,
  finished: number,
  successes: number,
  verdicts: mapOf(number),
  reasons: listOf(isObject),
  shortest: listOf(isObject),
  funnel: listOf(isObject),
  milestones: listOf(text),
  scan: scanOf({ task: orNone(text), example: having({ id: text }) }),
  symptoms: symptomsOf({ ...EXAMPLE, runs: amount, allow: text }),
  symptomRuns,
  cost: costOf(
    { runs: amount, longRuns: amount, climbing: amount, frameMs: orNone(amount) },
    EXAMPLE,
  ),
};

const whole = (min: number, max: number) => (value: unknown) =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
const shard = orNone(
  having({
    count: whole(1, 10_000),
    seed: whole(1, 2 ** 32),
    sample: orNone(number),
    total: whole(1, 1e8),
    milestones: listOf(text),
    warnings: orNone(listOf(having({ code: text, message: text }))),
    scan: orNone(having({ settings: mapOf(number), changed: isObject })),
  }),
);

const FOUND = { ...EXAMPLE, ticks: amount, inputs: amount, shrunk: text };

const SHAPES = {
  runs: Object.entries<ValueCheck>({
    ...ENTRY,
    ...PLAYED,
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
    blockedRequests: orNone(listOf(text)),
    realTimeUses: orNone(listOf(having({ feature: text, site: orNone(text) }))),
    fault: orNone(isObject),
    symptoms: symptomsOf(),
    cost: costOf({ tickMs: amount }),
    plan: orNone(having({ seed: whole(1, 2 ** 32), sample: orNone(number), total: whole(1, 1e8) })),
    shard,
    imported: orNone(having({ from: text, key: text, milestones: listOf(text) })),
    scan: scanOf({ agents: Array.isArray, tiles: Array.isArray, tasks: listOf(isObject) }),
  }),
  plans: Object.entries<ValueCheck>({
    ...STARTED,
    ...SUMMED,
    imported: orNone(having({ from: text, runs: number, scenarios: listOf(text) })),
    shard,
    shards: shard,
    gates: orNone(listOf(having({ expression: text, actual: orNone(number) }))),
  }),
  comparisons: Object.entries<ValueCheck>({
    ...STARTED,
    verdict: text,
    method: text,
    pairs: number,
    interval: orNone(listOf(number)),
    regressions: orNone(listOf(having({ kind: text, seed: number, run: text, reason: text }))),
    a: having(SUMMED),
    b: having(SUMMED),
    fixed: listOf(isObject),
    broke: listOf(isObject),
    metrics: mapOf(isObject),
    trace: listOf(isObject),
  }),
  sweeps: Object.entries<ValueCheck>({
    ...STARTED,
    build: text,
    origin,
    options: orNone(isObject),
    vary: listOf(having({ option: text, values: Array.isArray })),
    cells: listOf(
      having({
        values: isObject,
        planId: text,
        score,
        finished: number,
        verdicts: mapOf(number),
        symptoms: SUMMED.symptoms,
        symptomRuns,
      }),
    ),
  }),
  explorations: Object.entries<ValueCheck>({
    ...STARTED,
    ...{ build: text, origin, options: isObject, limits: mapOf(number), asked: isObject },
    ...{ budget: isObject, returns: mapOf(amount), ticks: amount, states: amount },
    ...{ seeds: listOf(number), milestones: listOf(text) },
    faults: listOf(having({ ...FOUND, verdict: text, message: text, site: orNone(text) })),
    symptoms: (list) => list !== undefined && symptomsOf(FOUND)(list),
    won: orNone(having(FOUND)),
    unconfirmed: listOf(having({ kind: text, message: text })),
    furthest: (it) => it === null || having({ milestones: listOf(text) })(it),
    maps: listOf(
      having({
        zone: text,
        width: whole(1, 2 ** 20),
        height: whole(1, 2 ** 20),
        runs: listOf(amount),
      }),
    ),
  }),
};

/** Returns the first key that is missing or holds the wrong kind of value. */
export function badKey(table: keyof typeof SHAPES, entry: Record<string, unknown>) {
  return SHAPES[table].find(([key, check]) => !check(entry[key]))?.[0];
}
