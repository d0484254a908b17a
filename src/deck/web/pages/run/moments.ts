import type { Finding } from '../../../../motion/finding.js';
import type { GameEvent, RunRecord } from '../../../../play/record.js';
import type { AnalyzeResult } from '../../../../postmortem/analyze.js';
import { isObject } from '../../../../state/json.js';
import type { Overview } from '../../../../workers/film.js';
import type { Moment } from './transport.js';

/** The findings of the post-mortem and of a plan's scan, each with the tick that shows it. */
export function findingsOf(run: RunRecord | undefined, analysis: AnalyzeResult | undefined) {
  const atEnd =
    analysis?.findings.map((finding) => ({
      finding,
      tick: analysis.tick,
      trusted: finding.trusted,
    })) ?? [];
  const earlier = run?.scan?.findings.filter(({ tick }) => tick !== analysis?.tick) ?? [];
  return [...atEnd, ...earlier.map((finding) => ({ finding, tick: finding.tick, trusted: true }))];
}

/** An event of a tick's call shows in the state after it. */
export const shownAt = ({ tick }: Pick<GameEvent, 'tick'>) => tick + 1;

function describeEvent({ type, data }: GameEvent): string {
  const { name, killer } = isObject(data) ? data : { name: undefined, killer: undefined };
  if (type === 'milestone') return `Milestone: ${name}`;
  return `Death${name === undefined ? '' : `: ${name}`}${killer === undefined ? '' : `, killed by ${killer}`}`;
}

export function momentsOf(
  run: RunRecord | undefined,
  overview: Overview | undefined,
  analysis: AnalyzeResult | undefined,
  look: (finding: Finding) => void,
): Moment[] {
  const fault = run?.fault ?? analysis?.fault;
  return [
    ...(overview?.events ?? []).flatMap((event): Moment[] =>
      event.type === 'milestone' || event.type === 'death'
        ? [{ kind: event.type, tick: shownAt(event), label: describeEvent(event) }]
        : [],
    ),
    ...findingsOf(run, analysis).map(
      ({ finding, tick }): Moment => ({
        kind: 'finding',
        tick: finding.sinceTick ?? tick,
        label: `Finding: ${finding.kind}, ${finding.agents.length} in ${finding.zone}`,
        onChoose: () => look(finding),
      }),
    ),
    ...(fault
      ? [{ kind: 'fault' as const, tick: fault.tick, label: `Fault: ${fault.message}` }]
      : []),
  ];
}
