import { styleText } from 'node:util';
import Table from 'cli-table3';
import { isFault } from '../formats/run-record.js';
import { isObject } from '../state/json.js';
import type { Remark } from '../views/result-view.js';
import type { Status } from '../views/status.js';

/** Spells a command for the user to paste, with the flags that lead to the same game and results. */
export type Commands = (...words: string[]) => string;

/** Under a package manager, `runback` is not on the user's own PATH. */
export function programName(
  {
    npm_config_user_agent: agent = '',
    npm_command,
  }: Record<string, string | undefined> = process.env,
): string {
  if (agent.startsWith('yarn/')) return 'yarn runback';
  if (agent.startsWith('pnpm/')) return 'pnpm exec runback';
  return npm_command ? 'npx runback' : 'runback';
}

/** Spells the commands that a sentence quotes as the user would type them. */
export const respellCommands = (text: string) =>
  text.replace(/(?<=`|: )runback(?= [a-z])/g, programName());

export const bold = (text: string) => styleText('bold', text);
export const dim = (text: string) => styleText('dim', text);
export const green = (text: string) => styleText('green', text);
export const red = (text: string) => styleText('red', text);

const COLORS = { good: 'green', bad: 'red', warn: 'yellow' } as const;

export const paintStatus = ({ text, tone }: Status) =>
  tone === 'plain' ? text : styleText(COLORS[tone], text);

export const remarkText = ({ text, words }: Remark, command: Commands) =>
  words ? `${text}: ${command(...words)}` : text;

/** Lists commands to run next, each beside what it is for. */
export const formatSteps = (steps: Remark[], command: Commands) =>
  table(steps.map(({ text, words = [] }) => [text, command(...words)]));

export function paintVerdict(verdict: string): string {
  if (verdict === 'success') return green(verdict);
  return isFault(verdict) ? red(verdict) : styleText('yellow', verdict);
}

const BORDERS = ['top', 'bottom', 'mid', 'left', 'right'].flatMap((edge) =>
  ['', '-mid', '-left', '-right'].map((part) => [edge + part, '']),
);

/** The library's layout takes quadratic time, so a longer list is drawn in parts. */
const ROWS_PER_TABLE = 250;

/** Draws columns with no borders. Those listed in `right` hold numbers. No rows give no text. */
export function table(
  rows: (string | number)[][],
  head: string[] = [],
  right: number[] = [],
): string {
  if (rows.length === 0) return '';
  if (rows.length > ROWS_PER_TABLE) {
    const parts = Array.from({ length: Math.ceil(rows.length / ROWS_PER_TABLE) }, (_, index) =>
      rows.slice(index * ROWS_PER_TABLE, (index + 1) * ROWS_PER_TABLE),
    );
    return lines(...parts.map((part) => table(part, head, right)));
  }
  const drawn = new Table({
    chars: { ...Object.fromEntries(BORDERS), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: (rows[0] ?? []).map((_, column) => (right.includes(column) ? 'right' : 'left')),
  });
  if (head.length > 0) drawn.push(head.map(dim));
  for (const row of rows) drawn.push(row);
  return drawn.toString().replace(/ +$/gm, '');
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

/** A section with an empty body is left out. */
export function section(title: string, body: string): string {
  return body === '' ? '' : `${bold(title)}\n${indent(body)}`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function bar(share: number, width = 20): string {
  const filled = Math.round(share * width);
  return '█'.repeat(filled) + dim('░'.repeat(width - filled));
}

/** Makes control characters visible, so that a game's text cannot steer the terminal. */
export function printable<T>(value: T): T {
  if (typeof value === 'string') {
    const visible = (control: string) =>
      `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
    return value.replace(/(?![\n\t])\p{Cc}/gu, visible) as T;
  }
  if (Array.isArray(value)) return value.map(printable) as T;
  return (isObject(value) ? Object.fromEntries(printable(Object.entries(value))) : value) as T;
}
