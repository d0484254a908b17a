import type { DiffResult } from '../jobs/diff/diff.js';
import type { ReplayCheck } from '../replay/verify.js';
import type { Difference } from '../state/diff.js';
import { tagOf } from '../state/encode.js';
import { isObject, type Json } from '../state/json.js';
import { countPacked, type Packed, type TypedArrayTag } from '../state/typed-arrays.js';
import { count, shorten } from './format-value.js';

const VALUE_WIDTH = 60;
const PARTS = { state: 'state', reported: 'status, events or metrics', inputs: 'inputs' };

export const describeSame = ({ oneWay }: { oneWay?: boolean }) =>
  oneWay
    ? 'The two runs report the same at every tick'
    : 'The two runs are the same: every input, and the state, status, events and metrics at every tick';
export const REPORTS_COMPARED =
  'This is a one-way program, so each seed was played again and the reports were compared. What it does not report was not seen.';
export const WITHOUT_PRIVATE =
  '#private fields were not compared, since only one side has any. A shipped game, or a build made by an earlier Runback, cannot read them.';
export const STATE_AGREES =
  'The saved state agrees there, so either the game reports it differently, or `save` leaves something out.';

export function describePlace({ kind, tick, exact, lastGoodTick }: ReplayCheck): string {
  const part = kind === 'reported' ? `, in its ${PARTS.reported}` : '';
  if (exact) return `first differs at tick ${tick}${part}`;
  return typeof lastGoodTick === 'number'
    ? `matches at tick ${lastGoodTick} and differs by tick ${tick}${part}`
    : `differs by tick ${tick}${part}`;
}

export function describeDivergence({ kind = 'ending', tick }: DiffResult): string {
  return kind === 'ending'
    ? `The two runs agree up to tick ${tick}, and then end differently.`
    : `The two runs first part at tick ${tick}, in their ${PARTS[kind]}.`;
}

export function describeBeyond({ kind, tick }: NonNullable<DiffResult['beyond']>): string {
  const how = kind === 'ending' ? 'where they end differently' : `in their ${PARTS[kind]}`;
  return `That is only their options. Beyond those they part at tick ${tick}, ${how}.`;
}

/** Returns the path, and then the value on each side. */
export function differenceCells({ path, kind, expected, actual }: Difference): string[] {
  return [
    (path || '(the whole state)') + (kind === 'order' ? ' (order of keys)' : ''),
    ...aroundFirstDifference(formatValue(expected), formatValue(actual)),
  ];
}

/** Two long values that start alike would look equal if only their starts were shown. */
function aroundFirstDifference(left: string, right: string): string[] {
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
  if (tag !== '$object' && isObject(value[tag]))
    return `${tag.slice(1)} of ${count(countPacked(tag as TypedArrayTag, value[tag] as Packed), 'item')}`;
  return `${tag.slice(1)} ${JSON.stringify(value[tag])}`;
}
