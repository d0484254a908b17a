import { isFault } from '../formats/run-record.js';
import type { Cell, SweepRecord } from '../formats/sweep-record.js';
import { count, duration, optionWords, percent, wordValue } from '../views/format-value.js';
import { describeSeeds } from '../views/seed-wording.js';
import { formatWarnings, RATE_HEAD, rateColumns } from './plan-text.js';
import {
  bold,
  type Commands,
  dim,
  lines,
  paintVerdict,
  paragraphs,
  section,
  table,
} from './text.js';

/** A wider grid would wrap, so its cells are listed instead. */
const GRID_COLUMNS = 5;

function describeSweep(sweep: SweepRecord): string {
  const setup = `${sweep.game} ${sweep.scenario} ${optionWords(sweep.options ?? {})}`.trim();
  return `Sweep ${sweep.id}: ${setup}, ${describeSeeds(sweep)}`;
}

function size({ cells, total }: SweepRecord): string {
  return `${count(cells.length, 'cell')} of ${count(total, 'run')}, ${count(cells.length * total, 'run')} in all`;
}

export function announceSweep(sweep: SweepRecord): string {
  return `${describeSweep(sweep)}\n${size(sweep)}, ${sweep.concurrent} at a time`;
}

export function formatSweep(sweep: SweepRecord, command: Commands): string {
  const { cells, vary, state } = sweep;
  const finished = cells.reduce((sum, cell) => sum + cell.finished, 0);
  const soFar = `${finished} of ${cells.length * sweep.total} runs`;
  const played = sweep.durationMs > 0 ? `, played in ${duration(sweep.durationMs)}` : '';
  const names = new Intl.ListFormat('en-GB').format(vary.map(({ option }) => option));
  const [worst] = cells
    .filter(({ rate }) => rate !== null)
    .sort((a, b) => Number(a.rate) - Number(b.rate));
  return paragraphs(
    lines(
      `${bold(`Success rate by ${names}`)}: ${size(sweep)}`,
      state === 'running' && `Still running: ${soFar} have finished.`,
      state === 'interrupted' &&
        `Interrupted: ${soFar} finished, and are kept. Go on: ${command('plan', 'resume', sweep.id)}`,
      dim(describeSweep(sweep) + played),
    ),
    grid(sweep) ?? list(sweep),
    faults(sweep, command),
    worst &&
      `Each cell is a plan. The lowest, ${optionWords(worst.values)}: ${command('show', worst.planId)}`,
    formatWarnings(sweep),
  );
}

function list({ vary, cells }: SweepRecord): string {
  const options = vary.map(({ option }) => option);
  return table(
    cells.map((cell) => [
      ...options.map((option) => wordValue(cell.values[option])),
      ...rateColumns(cell),
      dim(cell.planId),
    ]),
    [...options, ...RATE_HEAD, 'plan'],
    [options.length, options.length + 1],
  );
}

function grid({ vary, cells, total }: SweepRecord): string | undefined {
  const [first, second] = vary;
  if (!first || !second || vary.length > 2) return undefined;
  const turned = second.values.length > GRID_COLUMNS;
  const [down, across] = turned ? [second, first] : [first, second];
  if (across.values.length > GRID_COLUMNS) return undefined;
  const width = second.values.length;
  const rows = down.values.map((value, row) => [
    `${down.option}=${wordValue(value)}`,
    ...across.values.map((_, column) =>
      gridCell(cells[turned ? column * width + row : row * width + column] as Cell, total),
    ),
  ]);
  const head = across.values.map((value) => `${across.option}=${wordValue(value)}`);
  return lines(table(rows, ['', ...head]), dim('In brackets, the 95% interval.'));
}

function gridCell({ rate, interval, finished }: Cell, total: number): string {
  if (rate === null) return dim('not played');
  const notes = [
    interval ? `${percent(interval[0]).slice(0, -1)}–${percent(interval[1])}` : 'one result',
    finished < total && count(finished, 'run'),
  ];
  return `${percent(rate).padStart(6)} ${dim(`(${notes.filter(Boolean).join(', ')})`)}`;
}

function faults({ cells }: SweepRecord, command: Commands): string {
  const rows = cells.flatMap(({ values, verdicts, planId }) =>
    Object.entries(verdicts)
      .filter(([verdict]) => isFault(verdict))
      .map(([verdict, amount]) => [
        optionWords(values),
        `${amount} ${paintVerdict(verdict)}`,
        command('show', planId),
      ]),
  );
  return section('Faults', table(rows));
}
