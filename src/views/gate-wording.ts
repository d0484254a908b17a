import { type Gate, isShare, type PlanRecord, splitGate } from '../formats/plan-record.js';
import type { Status } from './status.js';

export const ONLY_COMPLETED = 'Only a completed plan passes a gate.';

export function gateStatus({ passed }: Gate, { state }: PlanRecord): Status {
  if (passed) return { text: 'passed', tone: 'good' };
  return state === 'completed'
    ? { text: 'missed', tone: 'bad' }
    : { text: 'not passed', tone: 'warn' };
}

/** Uses the gate's own unit, and as many digits as it takes to differ from the bound. */
export function gateValue({ expression, actual, runs }: Gate, { finished }: PlanRecord): string {
  if (actual === null) return 'no value';
  const { name, bound } = splitGate(expression);
  const unit = bound.endsWith('%') ? '%' : '';
  const value = Number((unit ? actual * 100 : actual).toPrecision(15));
  const short = Number(isShare(name) ? value.toPrecision(4) : value.toFixed(3));
  const shown = short === Number.parseFloat(bound) || short === 0 ? value : short;
  return `actual ${shown}${unit}${runs ? `, from ${runs} of ${finished} runs` : ''}`;
}
