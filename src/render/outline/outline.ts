// An outline is a report as data. The page and the Markdown both draw it, so they cannot drift. Its
// strings are plain text, which each format escapes in its own way.

import type { Evidence } from '../../formats/comparison-record.js';
import type { PlanRecord, Started } from '../../formats/plan-record.js';
import { isFault } from '../../formats/run-record.js';
import type { Distribution } from '../../jobs/history/distribution.js';
import type { Interval } from '../../stats/wilson.js';
import { duration, percent, span } from '../../views/format-value.js';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export interface ReportOutline {
  title: string;
  status: { text: string; tone: Tone };
  lead: string;
  /** A reader must know the cautions to trust the lead. */
  cautions: string[];
  gauge?: Gauge;
  sections: Section[];
  facts: [name: string, value: string][];
}

/** A gauge shows a rate and its interval, or with a margin, a difference in rates. */
export interface Gauge {
  value: number;
  interval: Interval;
  margin?: number;
  caption: string;
}

export interface Section {
  title: string;
  note?: string;
  /** An open section is never folded away. */
  open?: boolean;
  table?: OutlineTable;
  trace?: { points: Evidence['trace']; margin: number };
}

export interface OutlineTable {
  head: string[];
  /** These columns hold numbers. */
  right: number[];
  rows: OutlineCell[][];
  /** This many rows were left out. */
  more?: number;
}

export type OutlineCell =
  | string
  | { kind: 'tag'; text: string; tone: Tone }
  | { kind: 'command'; text: string }
  | { kind: 'heat'; text: string; share: number }
  | { kind: 'bar'; share: number; tone: Tone }
  | { kind: 'range'; value: number; interval: Interval }
  | { kind: 'histogram'; distribution: Distribution };

export const tag = (text: string, tone: Tone): OutlineCell => ({ kind: 'tag', text, tone });
export const code = (text: string): OutlineCell => ({ kind: 'command', text });

export function verdictTone(verdict: string): Tone {
  if (verdict === 'aborted') return 'plain';
  return verdict === 'success' ? 'good' : isFault(verdict) ? 'bad' : 'warn';
}

export const verdictTag = (verdict: string) => tag(verdict, verdictTone(verdict));

/** Returns a rate's three cells: its figure, its interval, and a drawing of both. */
export function rateEntries(of: { rate: number | null; interval: Interval | null }): OutlineCell[] {
  const { rate: value, interval } = of;
  if (value === null) return ['', '', ''];
  const range: OutlineCell = { kind: 'range', value, interval: interval ?? [value, value] };
  return [percent(value), interval ? span(interval) : '', range];
}

export function cautionsOf({ state, warnings }: Started, progress: string): string[] {
  const unfinished = { running: 'Still running', interrupted: 'Interrupted', completed: '' }[state];
  return [
    ...(unfinished ? [`${unfinished}: ${progress}.`] : []),
    ...warnings.map((warning) => `Warning (${warning.code}): ${warning.message}`),
  ];
}

/** A fact with no value is left out. */
export function factsOf(
  kind: string,
  { id, startedAt, durationMs }: Started,
  own: Record<string, string | false | null | undefined>,
): ReportOutline['facts'] {
  const all = {
    [kind]: id,
    ...own,
    Started: startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    Took: durationMs > 0 && duration(durationMs),
  };
  return Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

export function withContent(sections: Section[]): Section[] {
  return sections.filter(({ table, trace }) => trace || (table && table.rows.length > 0));
}

export function faultsIn({ verdicts }: Pick<PlanRecord, 'verdicts'>): number {
  return Object.entries(verdicts).reduce(
    (sum, [name, runs]) => sum + (isFault(name) ? runs : 0),
    0,
  );
}
