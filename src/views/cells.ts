// Every kind of result builds its tables from these.

import { isForeign } from '../formats/imported.js';
import { isFailure } from '../formats/run-record.js';
import type { Cell as SweepCell } from '../formats/sweep-record.js';
import type { TraitFilter } from '../store/traits.js';
import { percent, span } from './format-value.js';
import type { Cell, Column, Link, Part, Section, Table, Tag } from './result-view.js';
import { type Tone, verdictTone } from './status.js';

export type ColumnOf<Row> = [head: string, cell: (row: Row) => Cell, style?: Omit<Column, 'head'>];

export const FIGURE = { figure: true };
export const EXTRA = { extra: true };

/** A column that is empty in every row is left out. */
export function tableOf<Row>(rows: Row[], given: (ColumnOf<Row> | false)[]): Table {
  const columns = given
    .filter((column) => column !== false)
    .map(([head, cell, style]) => ({
      column: { head, ...style },
      cells: rows.map((it) => cell(it)),
    }))
    .filter(({ cells }) => cells.some((cell) => cell !== ''));
  return {
    columns: columns.map(({ column }) => column),
    rows: rows.map((_, at) => columns.map(({ cells }) => cells[at] as Cell)),
  };
}

export function withContent(sections: (Section | false | undefined)[]): Section[] {
  return sections
    .filter((section) => !!section)
    .filter(({ table }) => !table || table.rows.length > 0);
}

export const tag = (text: string, tone: Tone, link?: Link): Tag => ({
  kind: 'tag',
  text,
  tone,
  link,
});
export const verdictTag = (verdict: string, link?: Link) =>
  tag(verdict, verdictTone(verdict), link);
export const muted = (text: string, link?: Link): Part => ({
  kind: 'text',
  text,
  muted: true,
  link,
});
export const linked = (text: string, link?: Link): Part => ({ kind: 'text', text, link });

export const runsOf = (plan: string, filter: TraitFilter & { verdict?: string } = {}): Link => ({
  page: 'history',
  query: { plan, ...filter, exact: (filter.reason ?? filter.milestone) && true },
});

/** Another harness's run cannot be replayed, only shown. */
export function openRun(of: Parameters<typeof isForeign>[0], id: string, command = 'replay'): Part {
  const words = [isForeign(of) ? 'show' : command, id];
  return { kind: 'command', words, link: { page: 'run', id, label: 'Open the run' } };
}

export function openResult(page: string, id: string): Part {
  return { kind: 'command', words: ['show', id], link: { page, id, label: `Open the ${page}` } };
}

type Rated = Omit<SweepCell, 'values' | 'planId'>;

export function rateColumns<Row extends Rated>(): ColumnOf<Row>[] {
  return [
    ['Succeeded', ({ successes, finished }) => `${successes}/${finished}`, FIGURE],
    ['Rate', ({ rate }) => (rate === null ? '' : percent(rate)), FIGURE],
  ];
}

export function intervalColumns<Row extends Rated>(style = {}): ColumnOf<Row>[] {
  return [
    [
      '95% interval',
      ({ rate, interval }) =>
        interval ? span(interval) : muted(rate === null ? 'not played' : 'one result'),
      { ...FIGURE, ...style },
    ],
    [
      '',
      ({ rate: value, interval }) =>
        value === null || !interval ? '' : { kind: 'range', value, interval },
    ],
  ];
}

export function commonestFailure({ verdicts }: Rated): Cell {
  const [commonest] = Object.entries(verdicts)
    .filter(([verdict]) => isFailure(verdict))
    .sort(([, a], [, b]) => b - a);
  return commonest ? [String(commonest[1]), verdictTag(commonest[0])] : '';
}
