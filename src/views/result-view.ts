// A view holds all that is said of a result. Each medium lays it out, and works nothing out itself.
// Its strings are plain text, which each medium escapes in its own way.

import type { Evidence } from '../formats/comparison-record.js';
import type { Measure } from '../formats/measure.js';
import type { Distribution } from '../jobs/history/distribution.js';
import type { Interval } from '../stats/wilson.js';
import type { OriginView } from './origin.js';
import type { Status, Tone } from './status.js';

export interface ResultView {
  title: string;
  status: Status;
  headline: string;
  /** These sentences follow the headline. */
  details: string[];
  /** The progress says how far a result came that has not completed. */
  progress?: Remark;
  warnings: { code: string; message: string }[];
  /** The terminal prints this one line in place of the facts. */
  about: string;
  /** The origin says which build played, and how the setup differs from the usual one. */
  origin?: OriginView;
  gauge?: Gauge;
  sections: Section[];
  steps: Remark[];
  facts: [name: string, value: string][];
  /** A set of several scenarios may have each one's view. */
  parts?: ResultView[];
}

/** A remark is a sentence. With `words`, it ends in that command. */
export interface Remark {
  text: string;
  words?: string[];
}

/** A gauge shows a rate and its interval, or with a margin, a difference in rates or means. */
export interface Gauge {
  value: number;
  interval: Interval;
  margin?: number;
  /** The difference is of two means, and has no bounds. */
  numeric?: boolean;
  /** The value and the interval are spelled out here. */
  text: string;
  range: string;
  caption: string;
}

export interface Section {
  title: string;
  note?: string;
  /** The note ends in this line of code. It is there to be pasted, so no medium may escape or shorten it. */
  code?: string;
  /**
   * Markdown folds a section away unless it is `main` or `decisive`. The terminal prints a
   * `decisive` one last, where it stays on the screen, and leaves an `extra` one out.
   */
  weight?: 'decisive' | 'main' | 'extra';
  link?: Link & { label: string };
  table?: Table;
  grid?: Grid;
  trace?: Trace;
  /** Only the HTML report has these. */
  pictures?: Picture[];
  /** Only the Deck and the HTML report draw these. */
  maps?: MapDrawing[];
}

/** Each layer is an SVG path, in tiles. */
export interface MapDrawing {
  title: string;
  width: number;
  height: number;
  layers: { label: string; color: string; path: string }[];
}

export interface Picture {
  /** The JPEG is in base64. The text describes it, or says why there is none. */
  jpeg?: string;
  text: string;
  caption: Cell;
}

export interface Trace {
  points: Evidence['trace'];
  margin: number;
  label: string;
  measure: Measure;
}

export interface Grid {
  columns: string[];
  rows: { label: string; tiles: Tile[] }[];
}

export interface Tile {
  text: string;
  /** The share sets the tile's colour. A tile that is not whole has none. */
  share?: number;
  note: string;
  tags: Tag[];
  link?: Link;
}

export interface Table {
  columns: Column[];
  rows: Cell[][];
  /** Where room is short, only this many rows are shown. */
  first?: number;
  /** This many more rows exist, which the view lacks. */
  more?: number;
}

export interface Column {
  head: string;
  /** A figure is aligned right, and never broken. */
  figure?: boolean;
  /** The terminal leaves an extra column out. */
  extra?: boolean;
}

/** A link is an address in the Deck. The other media leave it out. */
export interface Link {
  page: string;
  id?: string;
  query?: Record<string, string | number | boolean | undefined>;
}

export type Tag = { kind: 'tag'; text: string; tone: Tone; link?: Link };

export type Part =
  | string
  | Tag
  | { kind: 'text'; text: string; muted?: boolean; link?: Link }
  /** An aside says more of the part before it, on a line of its own. */
  | { kind: 'aside'; text: string }
  /** A count's link leads to just the runs that it counts. */
  | { kind: 'count'; text: string; link: Link }
  /** The Deck shows the link in place of the command. */
  | { kind: 'command'; words: string[]; link?: Link & { label: string } }
  | { kind: 'bar'; share: number; tone: Tone }
  | { kind: 'range'; value: number; interval: Interval }
  | { kind: 'histogram'; name: string; bins: Bin[] };

export interface Bin {
  /** The height is a share of the tallest bin's. */
  height: number;
  label: string;
  link: Link;
}

/** A cell's parts stand side by side, with a space between them. */
export type Cell = Part | Part[];

/** A view reads these from the runs, where its medium can draw them. */
export interface Charts {
  distributions?: Record<string, Distribution>;
  trace?: Evidence['trace'];
}

export const partsOf = (cell: Cell) => [cell].flat().filter((part) => part !== '');

export const isChart = (cell: Cell) =>
  partsOf(cell).some(
    (part) => typeof part !== 'string' && ['bar', 'range', 'histogram'].includes(part.kind),
  );

/** A page breaks a cell's text anywhere once it is longer than this. */
const WRAPS_AT = 20;

function lengthOf(part: Part): number {
  if (typeof part === 'string') return part.length;
  if (part.kind === 'command') return WRAPS_AT + 1;
  // A tag has padding, and a chart needs some room to be read.
  return 'text' in part ? part.text.length + (part.kind === 'tag' ? 3 : 0) : 10;
}

export const isLong = (cell: Cell) => partsOf(cell).some((part) => lengthOf(part) > WRAPS_AT);

/** Gives a tile as text, for a medium that has no colour to show it by. */
export function tileParts({ text, note, tags }: Tile): Part[] {
  return [text, note && { kind: 'text', text: `(${note})`, muted: true }, ...tags];
}

/** Estimates the characters that a table needs across. With less room, a page stacks its cells. */
export function widthOf({ columns, rows }: Table): number {
  const PADDING = 3;
  return columns.reduce((sum, { head }, at) => {
    const words = head.split(' ').map(({ length }) => length);
    const parts = rows.flatMap((row) => partsOf(row[at] ?? '').map(lengthOf));
    return sum + Math.min(WRAPS_AT, Math.max(...words, ...parts)) + PADDING;
  }, 0);
}
