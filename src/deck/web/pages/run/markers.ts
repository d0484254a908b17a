// A marker is a tick worth going to.

import { isForeign } from '../../../../formats/imported.js';
import type { GameEvent, RunRecord } from '../../../../formats/run-record.js';
import type { Symptom } from '../../../../formats/symptom.js';
import type { AnalyzeResult } from '../../../../jobs/analyze/types.js';
import type { Finding } from '../../../../motion/finding.js';
import { isObject } from '../../../../state/json.js';
import { describePlace } from '../../../../views/finding-wording.js';
import { clock, count, shorten } from '../../../../views/format-value.js';
import { describeSymptom } from '../../../../views/symptom-wording.js';

export const SYMBOLS = {
  milestone: '◆',
  death: '✕',
  finding: '▲',
  symptom: '▼',
  fault: '■',
  divergence: '●',
};

export interface Marker {
  /** The key tells apart the markers of one tick, and stays the same when more markers arrive. */
  key: string;
  kind: keyof typeof SYMBOLS;
  tick: number;
  label: string;
  finding?: Finding & { trusted?: boolean };
  symptom?: Symptom;
  /** A death names the agent that died. */
  agentName?: string;
}

type Unkeyed = Omit<Marker, 'key'>;

/**
 * Gives each event the tick of the state that shows it, which is the one after its call. A call that
 * failed has no such state, and another harness logs the moment itself.
 */
export function asShown(events: GameEvent[], lastTick: number, run?: RunRecord): GameEvent[] {
  const lag = run && isForeign(run) ? 0 : 1;
  return events.map((event) => ({ ...event, tick: Math.min(event.tick + lag, lastTick) }));
}

/** A record keeps its milestones apart, and its events may lack them. */
export function recordedEvents({ events, milestones }: RunRecord): GameEvent[] {
  const sent = events.filter(({ type }) => type === 'milestone');
  const names = new Set(sent.map(({ data }) => isObject(data) && data.name));
  const missing = milestones
    .filter(({ name }) => !names.has(name))
    .map(({ name, tick }) => ({ tick, type: 'milestone', data: { name } }));
  return [...events, ...missing].sort((a, b) => a.tick - b.tick);
}

export const timeOf = (tick: number, ticksPerSecond: number | null) =>
  ticksPerSecond ? clock(tick / ticksPerSecond) : `turn ${tick}`;

function fromEvent(event: GameEvent): Unkeyed[] {
  const text = (key: string) => {
    const value = isObject(event.data) ? event.data[key] : undefined;
    return ['string', 'number'].includes(typeof value) ? shorten(String(value), 80) : undefined;
  };
  const [name, killer, tick] = [text('name'), text('killer'), event.tick];
  if (event.type === 'milestone') return [{ kind: 'milestone', tick, label: `Milestone: ${name}` }];
  if (event.type !== 'death') return [];
  const label = `Death${name ? `: ${name}` : ''}${killer ? `, killed by ${killer}` : ''}`;
  return [{ kind: 'death', tick, label, agentName: name }];
}

function fromFinding(finding: Finding, tick: number): Unkeyed {
  const { kind, agents } = finding;
  const label = `Finding: ${kind}, ${count(agents.length, 'agent')} in ${describePlace(finding)}`;
  return { kind: 'finding', tick, label, finding };
}

function fromSymptom(symptom: Symptom): Unkeyed {
  const label = `Symptom: ${symptom.kind}, ${describeSymptom(symptom)}`;
  return { kind: 'symptom', tick: symptom.tick, label, symptom };
}

/** The post-mortem's findings come first, and then those of a plan's scan. */
export function markersOf(
  events: GameEvent[],
  lastTick: number,
  run?: RunRecord,
  analysis?: AnalyzeResult,
): Marker[] {
  const fault = run?.fault ?? analysis?.fault;
  const scanned = run?.scan?.findings.filter(({ tick }) => tick !== analysis?.tick) ?? [];
  const markers = [
    ...asShown(events, lastTick, run).flatMap(fromEvent),
    ...(analysis?.findings.map((finding) => fromFinding(finding, analysis.tick)) ?? []),
    ...scanned.map((finding) => fromFinding(finding, finding.tick)),
    ...(run?.symptoms ?? analysis?.symptoms ?? []).map(fromSymptom),
  ];
  if (fault)
    markers.push({
      kind: 'fault',
      tick: fault.tick,
      label: `Fault: ${shorten(fault.message, 120)}`,
    });
  const counts = new Map<string, number>();
  return markers.map((marker) => {
    const place = `${marker.kind}-${marker.tick}`;
    counts.set(place, (counts.get(place) ?? 0) + 1);
    return {
      ...marker,
      key: `${place}-${counts.get(place)}`,
      tick: Math.min(marker.tick, lastTick),
    };
  });
}

/** Steps through markers in tick order, from the chosen one if it is at this tick. */
export function markerBeside(
  markers: Marker[],
  by: 1 | -1,
  tick: number,
  chosen: Marker | undefined,
): Marker | undefined {
  if (chosen?.tick === tick) return markers[markers.indexOf(chosen) + by];
  return by > 0
    ? markers.find((marker) => marker.tick >= tick)
    : markers.findLast((marker) => marker.tick <= tick);
}
