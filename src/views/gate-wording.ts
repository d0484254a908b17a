import { type Gate, isShare, type PlanRecord, splitGate } from '../formats/plan-record.js';
import { count } from './format-value.js';
import type { Status } from './status.js';

export const ONLY_COMPLETED = 'Only a completed plan passes a gate.';

export function gateStatus({ passed }: Gate, { state }: PlanRecord): Status {
  if (passed) return { text: 'passed', tone: 'good' };
  return state === 'completed'
    ? { text: 'missed', tone: 'bad' }
    : { text: 'not passed', tone: 'warn' };
}

/** Uses the gate's own unit, and as many digits as it takes to differ from the bound. */
export function gateValue(
  { expression, actual, runs, of }: Gate,
  { finished }: PlanRecord,
): string {
  if (actual === null && !(of && finished > 0)) return 'no value';
  const { name, bound } = splitGate(expression);
  if (actual === null) return `no run was looked at for it. ${whyUnchecked(name, of)}`;
  const unit = bound.endsWith('%') ? '%' : '';
  const value = Number((unit ? actual * 100 : actual).toPrecision(15));
  const short = Number(of || isShare(name) ? value.toPrecision(4) : value.toFixed(3));
  const shown = short === Number.parseFloat(bound) || short === 0 ? value : short;
  if (of) {
    const looked = runs ?? finished;
    const rest = runs
      ? `, and ${finished - runs} more not looked at. ${whyUnchecked(name, of)}`
      : '';
    return `actual ${shown}${unit}: in ${Math.round(actual * looked)} of ${count(looked, 'run')}${rest}`;
  }
  return `actual ${shown}${unit}${runs ? `, from ${runs} of ${finished} runs` : ''}`;
}

const NEEDS: Record<string, string> = {
  blocked: '`terrain` with a `blocked` list',
  outside: '`terrain`',
  fruitless: 'agents with `work`, and runs that fill a --window',
};

function whyUnchecked(name: string, of: Gate['of']): string {
  if (of === 'symptom') return 'Their records do not list symptoms.';
  const needs = NEEDS[name.replace('finding:', '')] ?? 'runs that fill a --window';
  return `It needs ${needs}, and a scan that does not stop early.`;
}
