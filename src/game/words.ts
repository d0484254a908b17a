import { usageError } from '../errors.js';

export const MAX_SEED = 2 ** 32 - 1;

export const COUNT_WORDS = ['seed', 'total', 'concurrent'] as const;
export type CountWord = (typeof COUNT_WORDS)[number];

const RANGES: Record<CountWord, [min: number, max: number, note?: string]> = {
  seed: [0, MAX_SEED, ' (0 rolls a fresh one)'],
  total: [1, 100_000_000],
  concurrent: [1, 1024],
};

export interface Word {
  name: string;
  value?: string;
}

/** Joins what a shell split at the spaces in `party=A, B, C`. */
export function splitWords(typed: readonly string[]): Word[] {
  const joined: string[] = [];
  for (const piece of typed.map((text) => text.trim())) {
    const previous = joined.at(-1);
    const continues = previous?.endsWith(',') || piece.startsWith(',');
    if (previous !== undefined && continues && !piece.includes('=')) {
      joined[joined.length - 1] += piece;
    } else joined.push(piece);
  }
  return joined.map((text) => {
    const at = text.indexOf('=');
    return at < 0 ? { name: text } : { name: text.slice(0, at).trim(), value: text.slice(at + 1) };
  });
}

export function splitList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '');
}

/** Takes decimal notation only, where `Number` would also take "", "0x10" and "Infinity". */
export function parseNumber(text: string): number | undefined {
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** Opens a form's refusal of what was typed in a field. */
export function cannotBe(name: string, text: string): string {
  if (text.trim() === '') return `${name} cannot be empty.`;
  return text.length > 40 ? `${name} cannot have this value.` : `${name} cannot be "${text}".`;
}

export function checkCount(word: CountWord, typed: string | number): number {
  const [min, max, note = ''] = RANGES[word];
  const value = typeof typed === 'string' ? parseNumber(typed) : typed;
  if (value !== undefined && Number.isInteger(value) && value >= min && value <= max) return value;
  const meant = value ?? parseNumber(String(typed).replace(/[,_' ]/g, '')) ?? 1;
  const nearest = Math.min(max, Math.max(1, Math.round(meant) || 1));
  throw usageError(
    `${word}=${typed} is refused: ${word} is a whole number from 1 to ${max}${note}. ` +
      `Try ${word}=${nearest}.`,
    word,
    `${word} takes a whole number from 1 to ${max}${note}. Try ${nearest}.`,
  );
}
