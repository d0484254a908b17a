// The Markdown is made to be a comment on a pull request.

import { shorten } from '../views/format-value.js';
import type { OutlineCell, OutlineTable, ReportOutline, Section } from './outline/outline.js';
import { lines, paragraphs } from './text.js';

/** GitHub refuses a comment over 65,536 characters. The rest is room for what a job adds. */
const MAX_BYTES = 60_000;
const MAX_ROWS = 32;
const MAX_TEXT = 400;
const SIGNS = { good: '✅', bad: '❌', warn: '⚠️', plain: '▪️' };
const LEVELS = '▁▂▃▄▅▆▇█';
const BAR_WIDTH = 10;

export function drawMarkdown(outline: ReportOutline): string {
  for (let rows = MAX_ROWS; ; rows >>= 1) {
    const drawn = draw(outline, rows);
    if (Buffer.byteLength(drawn) <= MAX_BYTES || rows === 0) return drawn;
  }
}

function draw(
  { title, status, lead, cautions, sections, facts }: ReportOutline,
  rows: number,
): string {
  const body = paragraphs(
    `### ${SIGNS[status.tone]} Runback: ${text(status.text)} · ${text(title)}`,
    `**${text(lead)}**`,
    ...cautions.slice(0, Math.max(1, rows)).map((caution) => `> ${text(caution)}`),
    ...sections.map((section) => drawSection(section, rows)),
    `<sub>${facts.map(([name, value]) => `${name}: ${text(value)}`).join(' · ')}</sub>`,
  );
  return `${body}\n`;
}

function drawSection({ title, note, open, table }: Section, rows: number): string {
  if (!table) return '';
  const body = paragraphs(drawTable(table, rows), note && text(note));
  return open ? body : `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

function drawTable({ head, right, rows, more = 0 }: OutlineTable, most: number): string {
  const shown = rows.slice(0, most).map((row) => row.map(drawContent));
  const hidden = more + rows.length - shown.length;
  const filled = (_: string, column: number) => shown.some((row) => row[column] !== '');
  const line = (row: string[]) => `| ${row.filter(filled).join(' | ')} |`;
  const rule = head.map((_, column) => (right.includes(column) ? '--:' : '---'));
  return paragraphs(
    shown.length > 0 && lines(...[head.map(text), rule, ...shown].map(line)),
    hidden > 0 && `${hidden} more not shown.`,
  );
}

function drawContent(entry: OutlineCell): string {
  if (typeof entry === 'string') return text(entry);
  switch (entry.kind) {
    case 'command':
      // Nothing can be escaped inside backticks.
      return /[`|\\\n]/.test(entry.text) ? text(entry.text) : `\`${entry.text}\``;
    case 'bar':
      return '█'.repeat(Math.round(entry.share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    case 'range':
      return '';
    case 'histogram': {
      const { counts } = entry.distribution;
      const top = Math.max(...counts);
      return counts.map((runs) => LEVELS[Math.ceil((runs / top) * (LEVELS.length - 1))]).join('');
    }
    default:
      return text(entry.text);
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
