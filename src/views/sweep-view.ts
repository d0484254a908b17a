import { isNumeric, type Measure, measureOf, spellMeasure } from '../formats/measure.js';
import { isFault } from '../formats/run-record.js';
import type { Cell, SweepRecord } from '../formats/sweep-record.js';
import type { Interval } from '../stats/wilson.js';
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
import { count, optionWords, percent, span, wordValue } from './format-value.js';
import {
  amount,
  directionOf,
  endlessAdvice,
  figureName,
  formatOf,
  missingRule,
  scoreColumns,
} from './measure-wording.js';
import { frameOf, playedIn, progressOf, repeatStep, type ViewContext } from './result-frame.js';
import type { Grid, Remark, ResultView, Section, Tag, Tile } from './result-view.js';
import { describeSeeds, seedRange } from './seed-wording.js';
import { faultsIn } from './status.js';
import { sweepSymptoms } from './symptom-sections.js';
import { runsByKind } from './symptom-wording.js';

/** A wider grid would wrap in a terminal, so there its cells are listed instead. */
const TEXT_COLUMNS = 5;
const NUMERIC_COLUMNS = 3;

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
  const measure = measureOf(sweep);
  const figure = figureName(measure).replace(/^./, (first) => first.toUpperCase());
  const note = `In brackets, the 95% interval${isNumeric(measure) ? ' and the standard deviation' : ''}.`;
  const title = `${figure} by ${names}: ${sweepSize(sweep)}`;
  const grid = gridOf(sweep);
  const fitsText =
    vary.length === 2 &&
    grid.columns.length <= (isNumeric(measure) ? NUMERIC_COLUMNS : TEXT_COLUMNS);
  return {
    ...frameOf('Sweep', sweep, context, {
      Seeds: seedRange(sweep, total),
      Build: sweep.build,
      'Shared options': optionWords(sweep.options ?? {}),
    }),
    headline: sweepLead(sweep),
    details: cells.some((cell) => lacking(cell, sweep) > 0) ? [missingRule(measure)] : [],
    progress: progressOf(sweep, `${runs} of ${count(cells.length * total, 'run')} finished`),
    about: describeSweep(sweep) + playedIn(sweep),
    sections: withContent([
      { title, weight: fitsText ? 'main' : 'extra', note, grid },
      faults(sweep),
      sweepSymptoms(sweep),
      { title: 'Each cell', weight: fitsText ? 'extra' : 'main', table: list(sweep) },
    ]),
    steps: [...endlessAdvice(cells), ...cellSteps(sweep), ...repeatStep(sweep, context)],
  };
}

/** Gives the rate, or the score where the sweep is judged by another measure. */
function figureOf(cell: Cell, measure: Measure): Pick<Cell, 'rate' | 'interval'> {
  if (measure.kind === 'rate') return cell;
  return { rate: cell.score?.mean ?? null, interval: cell.score?.interval ?? null };
}

/** Gives the cells that have a figure, with it as their `rate`, from the lowest up. */
const ranked = (cells: Cell[], measure: Measure) =>
  cells
    .map((cell) => ({ ...cell, ...figureOf(cell, measure) }))
    .filter((cell): cell is Rated => cell.rate !== null)
    .sort((a, b) => a.rate - b.rate);

export function sweepLead(sweep: SweepRecord): string {
  const { cells, total, state } = sweep;
  const measure = measureOf(sweep);
  const [figure, format] = [figureName(measure), formatOf(measure)];
  const rated = ranked(cells, measure);
  const played = cells.filter(({ finished }) => finished > 0);
  const [low, high] = [rated[0], rated.at(-1)];
  const whole = played.filter(({ finished }) => finished === total).length;
  const partly = played.length > whole ? `, and ${played.length - whole} only part played` : '';
  const soFar = `${whole} of ${count(cells.length, 'cell')} finished${partly}.`;
  if (!low || !high)
    return `${soFar} No run has ${played.length > 0 ? `a value of ${measure.name}` : 'finished'}.`;
  const scope = state === 'completed' ? `Over ${count(cells.length, 'cell')}` : `${soFar} So far`;
  if (low.rate === high.rate) return `${scope}, the ${figure} is ${format(low.rate)}.`;
  const at = ({ rate, values }: Rated) => `${format(rate)} at ${optionWords(values)}`;
  return `${scope}, the ${figure} runs from ${at(low)} to ${at(high)}${measure.kind === 'rate' ? '' : `, and ${directionOf(measure)}`}.`;
}

const lacking = ({ score }: Cell, sweep: SweepRecord) =>
  measureOf(sweep).kind === 'rate' ? 0 : (score?.missing ?? 0);

/** The tags say what a cell's rate does not: that runs are missing, or had faults or symptoms. */
export function cellTags(cell: Cell, sweep: SweepRecord): Tag[] {
  const { total } = sweep;
  const missing = lacking(cell, sweep);
  const { finished } = cell;
  const faulted = faultsIn(cell);
  return [
    ...(finished > 0 && finished < total ? [tag(`only ${finished} of ${total} runs`, 'warn')] : []),
    ...(missing > 0 ? [tag(`${missing} with no value`, 'warn')] : []),
    ...(faulted > 0 ? [tag(count(faulted, 'fault'), 'bad')] : []),
    ...runsByKind(cell.symptomRuns).map((text) => tag(text, 'warn')),
  ];
}

function tileOf(cell: Cell, sweep: SweepRecord, shareOf: (value: number) => number): Tile {
  const { finished, planId, score } = cell;
  const measure = measureOf(sweep);
  const { rate, interval } = figureOf(cell, measure);
  const tags = cellTags(cell, sweep);
  if (rate === null) return { text: finished > 0 ? 'no value' : 'not played', note: '', tags };
  const spread = typeof score?.sd === 'number' ? `, sd ${amount(score.sd)}` : '';
  const range = (ends: Interval) =>
    isNumeric(measure)
      ? span(ends, amount) + spread
      : `${percent(ends[0]).slice(0, -1)}–${percent(ends[1])}`;
  return {
    text: formatOf(measure)(rate),
    share: finished < sweep.total ? undefined : shareOf(rate),
    note: interval ? range(interval) : 'one result',
    tags,
    link: { page: 'plan', id: planId },
  };
}

/** A tile's colour goes from 0 for the worst to 1 for the best. A number's scale is that of the cells. */
function colourScale(sweep: SweepRecord): (value: number) => number {
  const measure = measureOf(sweep);
  const figures = isNumeric(measure)
    ? ranked(sweep.cells, measure).map(({ rate }) => rate)
    : [0, 1];
  const [low = 0, high = 0] = [figures[0], figures.at(-1)];
  return (value) =>
    high === low ? 0.5 : (measure.better === 'higher' ? value - low : high - value) / (high - low);
}

/** The last option goes across, unless only the first of two is narrow enough. */
function gridOf(sweep: SweepRecord): Grid {
  const { vary, cells } = sweep;
  const narrow = vary.length === 2 && vary.findLast(({ values }) => values.length <= TEXT_COLUMNS);
  const { option, values: across } = narrow || (vary.at(-1) as Axis);
  const shareOf = colourScale(sweep);
  const rows = new Map<string, Grid['rows'][number]>();
  for (const cell of cells) {
    const { [option]: _, ...down } = cell.values;
    const key = JSON.stringify(down);
    if (!rows.has(key)) rows.set(key, { label: optionWords(down), tiles: [] });
    rows.get(key)?.tiles.push(tileOf(cell, sweep, shareOf));
  }
  const columns = across.map((value) => `${option}=${wordValue(value)}`);
  return { columns, rows: [...rows.values()] };
}

function list(sweep: SweepRecord) {
  return tableOf(sweep.cells, [
    ['Cell', (cell) => [optionWords(cell.values), ...cellTags(cell, sweep)]],
    ...scoreColumns(sweep.measure),
    ...rateColumns(),
    ...(measureOf(sweep).kind === 'rate' ? intervalColumns() : []),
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

function cellSteps(sweep: SweepRecord): Remark[] {
  const { cells, total, state } = sweep;
  const measure = measureOf(sweep);
  const whole = ranked(
    cells.filter(({ finished }) => finished === total),
    measure,
  );
  const [worst, ...others] = measure.better === 'higher' ? whole : whole.toReversed();
  const best = others.at(-1);
  if (!worst) return [];
  const end = measure.better === 'higher' ? 'lowest' : 'highest';
  const steps = [
    {
      text: `Each cell is a plan. The ${end}, ${optionWords(worst.values)}`,
      words: ['show', worst.planId],
    },
  ];
  // The plans of a running sweep cannot be compared.
  if (!best || best.rate === worst.rate || state === 'running') return steps;
  const text = `The best of many cells is partly luck. Test it against the ${end}`;
  const by = best.score ? ['--by', spellMeasure(measure)] : [];
  return [...steps, { text, words: ['compare', '--plans', worst.planId, best.planId, ...by] }];
}
