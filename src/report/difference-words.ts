// Where two plays part, in words, for the terminal and for pages.
import type { DiffResult } from '../postmortem/diff-runs.js';
import type { ReplayCheck } from '../postmortem/replay.js';
import type { Difference } from '../state/diff.js';
import { tagOf } from '../state/encode.js';
import { isObject, type Json } from '../state/json.js';
import { shorten } from './spell.js';

const VALUE_WIDTH = 60;

export function describePlace({ tick, exact, lastGoodTick }: ReplayCheck): string {
  if (exact) return `first differs at tick ${tick}`;
  return typeof lastGoodTick === 'number'
    ? `matches at tick ${lastGoodTick} and differs by tick ${tick}`
    : `differs by tick ${tick}`;
}

export function describeParting({ kind, tick }: DiffResult): string {
  return {
    state: `The two runs first part at tick ${tick}, in their state.`,
    inputs: `The two runs first part at tick ${tick}, in their inputs.`,
    ending: `The two runs agree up to tick ${tick}, and then end differently.`,
  }[kind ?? 'ending'];
}

export function describeBeyond({ kind, tick }: NonNullable<DiffResult['beyond']>): string {
  const how = kind === 'ending' ? 'where they end differently' : `in their ${kind}`;
  return `That is only their options. Beyond those they part at tick ${tick}, ${how}.`;
}

/** Its path, and the value on each side. */
export function differenceCells({ path, kind, expected, actual }: Difference): string[] {
  return [
    (path || '(the whole state)') + (kind === 'order' ? ' (order of keys)' : ''),
    ...whereTheyPart(formatValue(expected), formatValue(actual)),
  ];
}

/** Two long values that start alike would look equal if only their starts were shown. */
function whereTheyPart(left: string, right: string): string[] {
  let common = 0;
  while (common < left.length && left[common] === right[common]) common++;
  const from = common < VALUE_WIDTH - 10 ? 0 : common - 20;
  return [left, right].map((text) =>
    shorten(from > 0 ? `…${text.slice(from)}` : text, VALUE_WIDTH),
  );
}

export function formatValue(value: Json | undefined): string {
  if (value === undefined) return '(absent)';
  const tag = isObject(value) ? tagOf(value) : undefined;
  if (!tag || !isObject(value)) return JSON.stringify(value);
  if (tag === '$undefined') return 'undefined';
  if (tag === '$number' || tag === '$bigint') return `${value[tag]}${tag === '$bigint' ? 'n' : ''}`;
  return `${tag.slice(1)} ${JSON.stringify(value[tag])}`;
}
