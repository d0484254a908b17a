// A report as data. The page and the Markdown both draw this, so that they cannot drift.
// Every string in it is plain text, which each of them escapes in its own way.

import type { Evidence } from '../../formats/comparison-record.js';
import type { PlanRecord, Started } from '../../formats/plan-record.js';
import { isFault } from '../../formats/run-record.js';
import type { Distribution } from '../../jobs/history/distribution.js';
import type { Interval } from '../../stats/wilson.js';
import { duration, percent } from '../format-value.js';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export interface ReportOutline {
  /** What was played. */
  title: string;
  status: { text: string; tone: Tone };
  lead: string;
  /** What a reader must know to trust the lead. */
  cautions: string[];
  gauge?: Gauge;
  sections: Section[];
  facts: [name: string, value: string][];
}

/** An estimate and its interval: of a rate, or with a margin, of a difference in rates. */
export interface Gauge {
  value: number;
  interval: Interval;
  margin?: number;
  caption: string;
}

export interface Section {
  title: string;
  note?: string;
  /** Short enough, and needed enough, never to be folded away. */
  open?: boolean;
  table?: OutlineTable;
  trace?: { points: Evidence['trace']; margin: number };
}

export interface OutlineTable {
  head: string[];
  /** The columns that hold numbers. */
  right: number[];
  rows: OutlineCell[][];
  /** Rows that were left out. */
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

export const span = ([low, high]: Interval, format = percent) =>
  `${format(low)} to ${format(high)}`;

/** The columns of a rate: its figure, its interval, and a drawing of both. */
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

/** Those with no value are left out. */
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
