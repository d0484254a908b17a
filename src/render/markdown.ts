// The Markdown is made to be a comment on a pull request.

import { shorten } from '../views/format-value.js';
import {
  type Cell,
  type Grid,
  type Part,
  partsOf,
  type Remark,
  type ResultView,
  type Section,
  type Table,
  tileParts,
} from '../views/result-view.js';
import { type Commands, lines, paragraphs } from './text.js';

/** GitHub refuses a comment over 65,536 characters. The rest is room for what a job adds. */
const MAX_BYTES = 60_000;
const MAX_ROWS = 32;
const MAX_TEXT = 400;
const SIGNS = { good: '✅', bad: '❌', warn: '⚠️', plain: '▪️' };
const LEVELS = '▁▂▃▄▅▆▇█';
const BAR_WIDTH = 10;

export function drawMarkdown(view: ResultView, command: Commands): string {
  for (let rows = MAX_ROWS; ; rows >>= 1) {
    const drawn = `${draw(view, { rows, command })}\n`;
    if (Buffer.byteLength(drawn) <= MAX_BYTES || rows === 0) return drawn;
  }
}

interface Layout {
  /** Each table and list has room for this many rows. */
  rows: number;
  command: Commands;
}

function draw(view: ResultView, layout: Layout, isPart = false): string {
  const { title, status, progress, warnings, origin, facts, parts = [] } = view;
  const { rows, command } = layout;
  const footer = [
    ...(origin ? [text(origin.text)] : []),
    ...facts.map(([name, value]) => `${name}: ${text(value)}`),
  ];
  return paragraphs(
    `${isPart ? '####' : '###'} ${SIGNS[status.tone]} Runback: ${text(status.text)} · ${text(title)}`,
    `**${text(view.headline)}**`,
    ...view.details.slice(0, rows).map(text),
    progress && drawRemark(progress, command).replace(/^/gm, '> '),
    ...warnings
      .slice(0, Math.max(1, rows))
      .map(({ code, message }) => `> ${text(`Warning (${code}): ${message}`)}`),
    ...view.sections.map((section) => drawSection(section, layout)),
    ...view.steps.slice(0, rows).map((step) => drawRemark(step, command)),
    footer.length > 0 && `<sub>${footer.join(' · ')}</sub>`,
    ...parts.slice(0, rows).map((part) => draw(part, layout, true)),
    parts.length > rows && `${parts.length - rows} more not shown.`,
  );
}

function drawRemark({ text: sentence, words }: Remark, command: Commands): string {
  if (!words) return text(sentence);
  return lines(`${text(sentence)}:`, codeBlock('sh', command(...words)));
}

/** A block keeps a line exact, whatever it holds. */
function codeBlock(language: string, line: string): string {
  const longest = Math.max(2, ...(line.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return lines(`${fence}${language}`, line, fence);
}

function drawSection(section: Section, layout: Layout): string {
  const { title, note, code, weight, table, grid, trace } = section;
  // Neither can be drawn as text, and a table has the grid's figures.
  if (trace || (grid && weight === 'extra')) return '';
  const rows = grid ? gridAsTable(grid) : table;
  const body = paragraphs(
    rows && drawTable(rows, layout),
    note && text(note),
    code && layout.rows > 0 && codeBlock('ts', code),
  );
  return weight === 'main' || weight === 'decisive'
    ? paragraphs(`**${text(title)}**`, body)
    : `<details><summary>${text(title)}</summary>\n\n${body}\n\n</details>`;
}

function gridAsTable({ columns, rows }: Grid): Table {
  return {
    columns: ['', ...columns].map((head) => ({ head })),
    rows: rows.map(({ label, tiles }) => [label, ...tiles.map(tileParts)]),
  };
}

function drawTable({ columns, rows, more = 0 }: Table, { rows: most, command }: Layout): string {
  const shown = rows.slice(0, most).map((row) => row.map((cell) => drawCell(cell, command)));
  const hidden = more + rows.length - shown.length;
  const filled = (_: string, column: number) => shown.some((row) => row[column] !== '');
  const line = (row: string[]) => `| ${row.filter(filled).join(' | ')} |`;
  const heads = columns.map(({ head }) => text(head));
  const rule = columns.map(({ figure }) => (figure ? '--:' : '---'));
  return paragraphs(
    shown.length > 0 && lines(...[heads, rule, ...shown].map(line)),
    hidden > 0 && `${hidden} more not shown.`,
  );
}

function drawCell(cell: Cell, command: Commands): string {
  return partsOf(cell)
    .map((part) => drawPart(part, command))
    .join(' ');
}

function drawPart(part: Part, command: Commands): string {
  if (typeof part === 'string') return text(part);
  switch (part.kind) {
    case 'aside':
      return `<br>${text(part.text)}`;
    case 'command': {
      const line = command(...part.words);
      // Nothing can be escaped inside backticks.
      return /[`|\\\n]/.test(line) ? text(line) : `\`${line}\``;
    }
    case 'bar':
      return '█'.repeat(Math.round(part.share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    case 'range':
      return '';
    case 'histogram':
      return part.bins
        .map(({ height }) => LEVELS[Math.ceil(height * (LEVELS.length - 1))])
        .join('');
    default:
      return text(part.text);
  }
}

/**
 * GitHub finds mentions, issue numbers, emoji and addresses after it has undone the escapes, so an
 * invisible word joiner goes inside each of those.
 */
function text(plain: string): string {
  return shorten(plain.replace(/\s+/g, ' ').trim(), MAX_TEXT)
    .replace(/[@#:](?=\S)|www(?=\.)|gh(?=-\d)/gi, '$&\u2060')
    .replace(/[`*[\]~#$]|(?<![a-z\d])_|_(?![a-z\d])|[\\|<>&]/gi, (sign) =>
      '\\|<>&'.includes(sign) ? `&#${sign.charCodeAt(0)};` : `\\${sign}`,
    );
}
