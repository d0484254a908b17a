import { isFault } from '../formats/run-record.js';
import type { Cell, SweepRecord } from '../formats/sweep-record.js';
import {
  commonestFailure,
  FIGURE,
  intervalColumns,
  muted,
  openResult,
  rateColumns,
  runsOf,
  tableOf,
  tag,
  verdictTag,
  withContent,
} from './cells.js';
import { count, optionWords, percent, wordValue } from './format-value.js';
import { frameOf, playedIn, progressOf, repeatStep, type ViewContext } from './result-frame.js';
import type { Grid, Remark, ResultView, Section, Tag, Tile } from './result-view.js';
import { describeSeeds, seedRange } from './seed-wording.js';
import { faultsIn } from './status.js';
import { sweepSymptoms } from './symptom-sections.js';
import { runsByKind } from './symptom-wording.js';

/** A wider grid would wrap in a terminal, so there its cells are listed instead. */
const TEXT_COLUMNS = 5;

type Rated = Cell & { rate: number };
type Axis = SweepRecord['vary'][number];

function describeSweep(sweep: SweepRecord): string {
  const setup = `${sweep.game} ${sweep.scenario} ${optionWords(sweep.options ?? {})}`.trim();
  return `Sweep ${sweep.id}: ${setup}, ${describeSeeds(sweep)}`;
}

function sweepSize({ cells, total }: SweepRecord): string {
  return `${count(cells.length, 'cell')} of ${count(total, 'run')}, ${count(cells.length * total, 'run')} in all`;
}

export function announceSweep(sweep: SweepRecord): string {
  return `${describeSweep(sweep)}\n${sweepSize(sweep)}, ${sweep.concurrent} at a time`;
}

export function sweepView(sweep: SweepRecord, context: ViewContext): ResultView {
  const { cells, vary, total } = sweep;
  const runs = cells.reduce((sum, { finished }) => sum + finished, 0);
  const names = new Intl.ListFormat('en-GB').format(vary.map(({ option }) => option));
  const title = `Success rate by ${names}: ${sweepSize(sweep)}`;
  const grid = gridOf(sweep);
  const fitsText = vary.length === 2 && grid.columns.length <= TEXT_COLUMNS;
  return {
    ...frameOf('Sweep', sweep, context, {
      Seeds: seedRange(sweep, total),
      Build: sweep.build,
      'Shared options': optionWords(sweep.options ?? {}),
    }),
    headline: sweepLead(sweep),
    progress: progressOf(sweep, `${runs} of ${count(cells.length * total, 'run')} finished`),
    about: describeSweep(sweep) + playedIn(sweep),
    sections: withContent([
      { title, weight: fitsText ? 'main' : 'extra', note: 'In brackets, the 95% interval.', grid },
      faults(sweep),
      sweepSymptoms(sweep),
      { title: 'Each cell', weight: fitsText ? 'extra' : 'main', table: list(sweep) },
    ]),
    steps: [...cellSteps(sweep), ...repeatStep(sweep, context)],
  };
}

const byRate = (cells: Cell[]) =>
  cells.filter((cell): cell is Rated => cell.rate !== null).sort((a, b) => a.rate - b.rate);

export function sweepLead({ cells, total, state }: SweepRecord): string {
  const rated = byRate(cells);
  const [low, high] = [rated[0], rated.at(-1)];
  const whole = rated.filter(({ finished }) => finished === total).length;
  const partly = rated.length > whole ? `, and ${rated.length - whole} only part played` : '';
  const soFar = `${whole} of ${count(cells.length, 'cell')} finished${partly}.`;
  if (!low || !high) return `${soFar} No run has finished.`;
  const scope = state === 'completed' ? `Over ${count(cells.length, 'cell')}` : `${soFar} So far`;
  if (low.rate === high.rate) return `${scope}, the success rate is ${percent(low.rate)}.`;
  const at = ({ rate, values }: Rated) => `${percent(rate)} at ${optionWords(values)}`;
  return `${scope}, the success rate runs from ${at(low)} to ${at(high)}.`;
}

/** The tags say what a cell's rate does not: that runs are missing, or had faults or symptoms. */
export function cellTags(cell: Cell, { total }: SweepRecord): Tag[] {
  const { finished } = cell;
  const faulted = faultsIn(cell);
  return [
    ...(finished > 0 && finished < total ? [tag(`only ${finished} of ${total} runs`, 'warn')] : []),
    ...(faulted > 0 ? [tag(count(faulted, 'fault'), 'bad')] : []),
    ...runsByKind(cell.symptomRuns).map((text) => tag(text, 'warn')),
  ];
}

function tileOf(cell: Cell, sweep: SweepRecord): Tile {
  const { rate, interval, finished, planId } = cell;
  if (rate === null) return { text: 'not played', note: '', tags: [] };
  return {
    text: percent(rate),
    share: finished < sweep.total ? undefined : rate,
    note: interval ? `${percent(interval[0]).slice(0, -1)}–${percent(interval[1])}` : 'one result',
    tags: cellTags(cell, sweep),
    link: { page: 'plan', id: planId },
  };
}

/** The last option goes across, unless only the first of two is narrow enough. */
function gridOf(sweep: SweepRecord): Grid {
  const { vary, cells } = sweep;
  const narrow = vary.length === 2 && vary.findLast(({ values }) => values.length <= TEXT_COLUMNS);
  const { option, values: across } = narrow || (vary.at(-1) as Axis);
  const rows = new Map<string, Grid['rows'][number]>();
  for (const cell of cells) {
    const { [option]: _, ...down } = cell.values;
    const key = JSON.stringify(down);
    if (!rows.has(key)) rows.set(key, { label: optionWords(down), tiles: [] });
    rows.get(key)?.tiles.push(tileOf(cell, sweep));
  }
  const columns = across.map((value) => `${option}=${wordValue(value)}`);
  return { columns, rows: [...rows.values()] };
}

function list(sweep: SweepRecord) {
  return tableOf(sweep.cells, [
    ['Cell', (cell) => [optionWords(cell.values), ...cellTags(cell, sweep)]],
    ...rateColumns(),
    ...intervalColumns(),
    ['Commonest failure', commonestFailure],
    ['Plan', ({ planId: id }) => muted(id, { page: 'plan', id })],
  ]);
}

function faults({ cells }: SweepRecord): Section {
  const rows = cells.flatMap(({ values, verdicts, planId }) =>
    Object.entries(verdicts)
      .filter(([verdict]) => isFault(verdict))
      .map(([verdict, runs]) => ({ values, planId, verdict, runs })),
  );
  return {
    title: 'Faults',
    weight: 'decisive',
    table: tableOf(rows, [
      ['Cell', ({ values }) => optionWords(values)],
      [
        'Runs',
        ({ planId, verdict, runs }) => ({
          kind: 'count',
          text: String(runs),
          link: runsOf(planId, { verdict }),
        }),
        FIGURE,
      ],
      ['Verdict', ({ verdict }) => verdictTag(verdict)],
      ['', ({ planId }) => openResult('plan', planId)],
    ]),
  };
}

function cellSteps({ cells, total, state }: SweepRecord): Remark[] {
  const [low, ...higher] = byRate(cells.filter(({ finished }) => finished === total));
  const high = higher.at(-1);
  if (!low) return [];
  const lowest = `Each cell is a plan. The lowest, ${optionWords(low.values)}`;
  const steps = [{ text: lowest, words: ['show', low.planId] }];
  // The plans of a running sweep cannot be compared.
  if (!high || high.rate === low.rate || state === 'running') return steps;
  const text = 'The best of many cells is partly luck. Test it against the lowest';
  return [...steps, { text, words: ['compare', '--plans', low.planId, high.planId] }];
}
