import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import type { LivePlan } from '../formats/live-record.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { isFault } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import { count } from './format-value.js';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';
export type Result = PlanRecord | ComparisonRecord | SweepRecord | ExplorationRecord;

export interface Status {
  text: string;
  tone: Tone;
}

const COMPARISON_TONES = {
  better: 'good',
  worse: 'bad',
  equivalent: 'plain',
  inconclusive: 'warn',
} as const;

/** Says in a few words how a result stands. A fault or a missed gate is bad in every state. */
export function statusOf(result: Result | LivePlan): Status {
  const { state } = result;
  const problems = problemsOf(result);
  const bad = (...words: string[]): Status => ({
    text: [...words, ...problems].join(', '),
    tone: 'bad',
  });
  if ('method' in result) {
    const { verdict, method, untestable } = result;
    // A new fault makes B worse however early the test ends.
    const words =
      state === 'completed' ? [verdict] : verdict === 'worse' ? [state, verdict] : [state];
    if (problems.length > 0 || verdict === 'worse') return bad(...words);
    if (method === 'identical' && !untestable) return { text: method, tone: 'plain' };
    if (state === 'completed') return { text: verdict, tone: COMPARISON_TONES[verdict] };
  }
  if (problems.length > 0) return state === 'completed' ? bad() : bad(state);
  if (state !== 'completed') return { text: state, tone: state === 'running' ? 'plain' : 'warn' };
  if ('furthest' in result && result.unconfirmed.length > 0)
    return { text: `${state}, ${result.unconfirmed.length} not confirmed`, tone: 'warn' };
  const gates = 'gates' in result ? (result.gates?.length ?? 0) : 0;
  const text = gates > 0 ? `${count(gates, 'gate')} passed` : state;
  if (hasSymptoms(result)) return { text: `${text}, with symptoms`, tone: 'warn' };
  return { text, tone: gates > 0 ? 'good' : 'plain' };
}

function hasSymptoms(result: Result | LivePlan): boolean {
  const parts = 'cells' in result ? result.cells : 'symptoms' in result ? [result] : [];
  return parts.some(({ symptoms }) => symptoms?.length);
}

function problemsOf(result: Result | LivePlan): string[] {
  const some = (amount: number, noun: string, rest = '') =>
    amount > 0 ? [count(amount, noun) + rest] : [];
  if ('msLeft' in result)
    return some(result.faults ?? 0, 'fault', result.kind === 'comparison' ? ' in B' : '');
  if ('method' in result) return some(faultsOfB(result), 'fault', ' in B');
  if ('furthest' in result) return some(result.faults.length, 'fault');
  if ('cells' in result) {
    const faults = result.cells.reduce((sum, cell) => sum + faultsIn(cell), 0);
    return some(faults, 'fault');
  }
  // Only a completed plan is judged by its gates.
  const missed = result.state === 'completed' ? result.gates?.filter((it) => !it.passed) : [];
  return [...some(missed?.length ?? 0, 'gate', ' missed'), ...some(faultsIn(result), 'fault')];
}

export function verdictTone(verdict: string): Tone {
  if (verdict === 'aborted') return 'plain';
  return verdict === 'success' ? 'good' : isFault(verdict) ? 'bad' : 'warn';
}

export function faultsIn({ verdicts }: Pick<PlanRecord, 'verdicts'>): number {
  return Object.entries(verdicts).reduce(
    (sum, [name, runs]) => sum + (isFault(name) ? runs : 0),
    0,
  );
}

export function faultsOfB({ faults, b }: ComparisonRecord): number {
  return faults ?? faultsIn(b);
}
