// The terminal's layout of a plan, a comparison or a sweep.

import { shorten } from '../views/format-value.js';
import {
  type Cell,
  type Grid,
  type Part,
  partsOf,
  type ResultView,
  type Section,
  type Table,
  tileParts,
} from '../views/result-view.js';
import {
  bar,
  bold,
  type Commands,
  dim,
  lines,
  paintStatus,
  paragraphs,
  printable,
  remarkText,
  section,
  table,
} from './text.js';

const MAX_CELL = 110;
/** Fewer figures than this in a row explain themselves. */
const FIGURES_UNDER_HEADS = 3;
/** This is the width of "100.0%". */
const RATE_WIDTH = 6;

export function formatResult(given: ResultView, command: Commands): string {
  const view = printable(given);
  const { status, progress, warnings } = view;
  const sections = (decisive: boolean) =>
    view.sections
      .filter(({ weight }) => weight !== 'extra' && (weight === 'decisive') === decisive)
      .map((it) => drawSection(it, command));
  return paragraphs(
    ...(view.parts ?? []).map((part) => section(part.title, formatResult(part, command))),
    lines(
      bold(view.headline),
      ...view.details,
      progress && remarkText(progress, command),
      `${paintStatus(status)} ${dim(`· ${view.about}`)}`,
      view.origin && dim(view.origin.text),
    ),
    ...sections(false),
    lines(...view.steps.map((step) => remarkText(step, command))),
    section('Warnings', lines(...warnings.map(({ code, message }) => `${code}: ${message}`))),
    ...sections(true),
  );
}

function drawSection({ title, note, code, table: rows, grid }: Section, command: Commands): string {
  const said = code ? `${note} ${code}` : note;
  return section(
    title,
    lines(rows && drawTable(rows, command), grid && drawGrid(grid, command), said && dim(said)),
  );
}

function drawTable({ columns, rows, first, more = 0 }: Table, command: Commands): string {
  const drawn = rows.slice(0, first).map((row) => row.map((cell) => drawCell(cell, command)));
  const isShown = (_: unknown, at: number) => !columns[at]?.extra && drawn.some((row) => row[at]);
  const shown = columns.filter(isShown);
  const figures = shown.flatMap(({ figure }, at) => (figure ? at : []));
  const heads = figures.length >= FIGURES_UNDER_HEADS ? shown.map(({ head }) => head) : [];
  const hidden = more + rows.length - drawn.length;
  return lines(
    table(
      drawn.map((row) => row.filter(isShown)),
      heads,
      figures,
    ),
    hidden > 0 && dim(`and ${hidden} more`),
  );
}

function drawGrid({ columns, rows }: Grid, command: Commands): string {
  const drawn = rows.map(({ label, tiles }) => [
    label,
    ...tiles.map((tile) =>
      drawCell(tileParts({ ...tile, text: tile.text.padStart(RATE_WIDTH) }), command),
    ),
  ]);
  return table(drawn, ['', ...columns]);
}

function drawCell(cell: Cell, command: Commands): string {
  const parts = partsOf(cell).map((part) => drawPart(part, command));
  return parts.join(' ').replaceAll(' \n', '\n');
}

function drawPart(part: Part, command: Commands): string {
  if (typeof part === 'string') return shorten(part, MAX_CELL);
  switch (part.kind) {
    case 'tag':
      return paintStatus(part);
    case 'text':
      return part.muted ? dim(part.text) : part.text;
    case 'aside':
      return `\n${dim(part.text)}`;
    case 'count':
      return part.text;
    case 'command':
      return command(...part.words);
    case 'bar':
      return bar(part.share);
    case 'range':
    case 'histogram':
      return '';
  }
}
