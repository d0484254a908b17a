// A marker is a tick worth going to.

import type { GameEvent, RunRecord } from '../../../../formats/run-record.js';
import type { AnalyzeResult } from '../../../../jobs/analyze/analyze.js';
import type { Finding } from '../../../../motion/finding.js';
import { isObject } from '../../../../state/json.js';
import { describePlace } from '../../../../views/finding-wording.js';
import { clock, count, shorten } from '../../../../views/format-value.js';

export const SYMBOLS = { milestone: '◆', death: '✕', finding: '▲', fault: '■', divergence: '●' };

export interface Marker {
  kind: keyof typeof SYMBOLS;
  tick: number;
  label: string;
  finding?: Finding & { trusted?: boolean };
  /** A death names the agent that died. */
  agentName?: string;
}

/** An event of a tick's call shows in the state after it. */
export const shownAt = ({ tick }: Pick<GameEvent, 'tick'>) => tick + 1;

export const timeOf = (tick: number, ticksPerSecond: number | null) =>
  ticksPerSecond ? clock(tick / ticksPerSecond) : `turn ${tick}`;

function fromEvent(event: GameEvent): Marker[] {
  const text = (key: string) => {
    const value = isObject(event.data) ? event.data[key] : undefined;
    return ['string', 'number'].includes(typeof value) ? shorten(String(value), 80) : undefined;
  };
  const [name, killer, tick] = [text('name'), text('killer'), shownAt(event)];
  if (event.type === 'milestone') return [{ kind: 'milestone', tick, label: `Milestone: ${name}` }];
  if (event.type !== 'death') return [];
  const label = `Death${name ? `: ${name}` : ''}${killer ? `, killed by ${killer}` : ''}`;
  return [{ kind: 'death', tick, label, agentName: name }];
}

function fromFinding(finding: Finding, tick: number): Marker {
  const { kind, agents } = finding;
  const label = `Finding: ${kind}, ${count(agents.length, 'agent')} in ${describePlace(finding)}`;
  return { kind: 'finding', tick, label, finding };
}

/** The post-mortem's findings come first, and then those of a plan's scan. */
export function markersOf(
  events: GameEvent[],
  run?: RunRecord,
  analysis?: AnalyzeResult,
): Marker[] {
  const fault = run?.fault ?? analysis?.fault;
  const scanned = run?.scan?.findings.filter(({ tick }) => tick !== analysis?.tick) ?? [];
  const markers = [
    ...events.flatMap(fromEvent),
    ...(analysis?.findings.map((finding) => fromFinding(finding, analysis.tick)) ?? []),
    ...scanned.map((finding) => fromFinding(finding, finding.tick)),
  ];
  if (fault)
    markers.push({
      kind: 'fault',
      tick: fault.tick,
      label: `Fault: ${shorten(fault.message, 120)}`,
    });
  return markers;
}
