import type { Options } from '../game/contract.js';
import { splitList } from '../game/words.js';

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Only an exact 0 or 1 is shown as 0% or 100%. */
export function percent(share: number): string {
  const text = (share * 100).toFixed(1);
  if (share > 0 && text === '0.0') return '<0.1%';
  return share < 1 && text === '100.0' ? '>99.9%' : `${text}%`;
}

export function decimal(value: number): string {
  if (Number.isInteger(value)) return String(value);
  return String(Number(Math.abs(value) >= 100 ? value.toFixed(1) : value.toPrecision(3)));
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : clock(ms / 1000);
}

/** Formats a time as `m:ss` or `h:mm:ss`. */
export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  const pad = (part: number) => String(part).padStart(2, '0');
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`;
  return `${head}:${pad(whole % 60)}`;
}

export function ticksAndTime(ticks: number, ticksPerSecond: number | null): string {
  return (
    count(ticks, 'tick') +
    (ticksPerSecond ? ` (${clock(ticks / ticksPerSecond)} of game time)` : '')
  );
}

export function shorten(text: string, width: number): string {
  const [line = ''] = text.split('\n', 1);
  return line.length > width ? `${line.slice(0, width - 1)}…` : line;
}

/** Formats a value as it is typed after `name=`. A list is JSON where commas would change it. */
export function wordValue(value: unknown): string {
  const isPlain = (item: unknown) =>
    typeof item === 'number' ||
    (typeof item === 'string' && splitList(item)[0] === item && !item.startsWith('['));
  const isList = Array.isArray(value) && value.every(isPlain);
  return typeof value === 'object' && !isList ? JSON.stringify(value) : String(value);
}

export function optionWords(options: Options): string {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${wordValue(value)}`)
    .join(' ');
}

export const span = ([low, high]: [number, number], format = percent) =>
  `${format(low)} to ${format(high)}`;

/** Formats a time as `2025-01-31 14:05` in the reader's zone. */
export function localMinute(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return '';
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

/** A metric that ended as NaN or an infinity says so. */
export function lastValue({ last, endedAs }: { last: number | null; endedAs?: string }): string {
  return last === null ? (endedAs ?? 'NaN') : decimal(last);
}
