// Groups what a search meets by its cause, and gathers a worker's report.
import type { Ending } from '../../formats/run-record.js';
import type { Candidate, Route } from '../../formats/search.js';
import { allowPatternOf, messagePattern, type Symptom } from '../../formats/symptom.js';
import type { SearchReport } from './protocol.js';

const MAX_CAUSES = 200;
/** A cause gets this many candidates, since one may fail to be confirmed, and then only shorter ones. */
const FIRST_CANDIDATES = 3;
const MUCH_SHORTER = 0.5;

/** A candidate, before its route has been written out. */
export type Sighting = { cause: string; ticks: number } & (
  | { kind: 'fault' | 'win'; ending: Ending }
  | { kind: 'symptom'; symptom: Symptom }
);

export function sightingOfEnding(ending: Ending | undefined, ticks: number): Sighting | undefined {
  if (ending?.verdict === 'success') return { kind: 'win', cause: 'win', ending, ticks };
  if (!ending?.fault) return undefined;
  const { kind, site, message, hook } = ending.fault;
  // A hang is caught at any line of its loop, so its function names it. Memory runs out anywhere.
  const where = kind === 'hang' ? ending.reason.split(':')[0] : (site ?? hook);
  const cause =
    kind === 'memory' || kind === 'invariant'
      ? `${kind} ${message}`
      : `${kind} ${kind === 'hang' ? messagePattern(`${where}`) : where} ${messagePattern(message)}`;
  return { kind: 'fault', cause, ending, ticks };
}

export function sightingOfSymptom(symptom: Symptom, ticks: number): Sighting {
  const cause = [allowPatternOf(symptom), symptom.site ?? []].flat().join(' ');
  return { kind: 'symptom', cause, symptom, ticks };
}

export const candidateOf = (sighting: Sighting, route: Route): Candidate => ({
  ...sighting,
  ...route,
});

/** Says which sightings are worth passing on. */
export class CauseFilter {
  private readonly passed = new Map<string, { count: number; ticks: number }>();

  has(cause: string): boolean {
    return this.passed.has(cause);
  }

  wants({ cause, ticks }: Sighting): boolean {
    const known = this.passed.get(cause);
    if (!known) return this.passed.size < MAX_CAUSES || cause === 'win';
    return known.count < FIRST_CANDIDATES || ticks < MUCH_SHORTER * known.ticks;
  }

  /** Says whether the sighting is wanted, and counts it if so. */
  pass(sighting: Sighting): boolean {
    if (!this.wants(sighting)) return false;
    const { count = 0, ticks = Infinity } = this.passed.get(sighting.cause) ?? {};
    this.passed.set(sighting.cause, { count: count + 1, ticks: Math.min(ticks, sighting.ticks) });
    return true;
  }
}

export function emptyReport(): SearchReport {
  return {
    ...{ ticks: 0, states: 0, lastNewAt: null, returns: { load: 0, replay: 0 } },
    ...{ loadDisagreed: false, causes: {}, candidates: [], reached: [], seeds: [] },
  };
}
