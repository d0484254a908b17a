// What is said of one symptom, in a run, an analysis or a summary.
import type { SymptomRuns } from '../formats/plan-record.js';
import { allowPatternOf, type Symptom } from '../formats/symptom.js';
import { count, shorten } from './format-value.js';

export const NOT_WATCHED = 'Symptoms were not looked for.';

export function describeSymptom(symptom: Symptom): string {
  const { kind, path, message = '', period = 1 } = symptom;
  if (kind === 'logged_error') return shorten(message, 200) || '(no message)';
  if (kind === 'frozen')
    return period > 1 ? `the state repeats every ${period} ticks` : 'the state stopped changing';
  return `${shorten(path || 'the state', 200)} ${kind === 'nan' ? 'is NaN' : 'only grows'}`;
}

/** Gives what else is known of a symptom, which may be nothing. */
export function symptomDetails({
  site,
  count: times = 1,
  sizes,
  clocks,
  lastInput,
}: Symptom): string {
  const input =
    lastInput &&
    `last input ${shorten(JSON.stringify(lastInput.input ?? null), 80)} at tick ${lastInput.tick}`;
  const [first, last] = [sizes?.[0], sizes?.at(-1)];
  return [
    site && `at ${site}`,
    times > 1 && `logged ${times} times`,
    sizes &&
      first &&
      last &&
      `size ${sizes.map(({ size }) => size).join(', ')} over ticks ${first.tick} to ${last.tick}`,
    clocks?.length && `apart from ${shorten(clocks.join(', '), 80)}`,
    lastInput === null ? 'no input before that' : input,
  ]
    .filter(Boolean)
    .join('; ');
}

export const symptomTick = ({ tick, approximate }: Symptom) =>
  `${approximate ? 'by ' : ''}tick ${tick}`;

export const HOW_TO_ALLOW = 'To quiet those that are by design, add them to the adapter:';

export function allowLine(patterns: string[]): string {
  return `allow: [${[...new Set(patterns)].map((it) => JSON.stringify(it)).join(', ')}]`;
}

export const allowAdvice = (symptoms: Symptom[]) =>
  `${HOW_TO_ALLOW} ${allowLine(symptoms.map(allowPatternOf))}`;

export const kindsOf = (symptoms: Symptom[] = []) => [...new Set(symptoms.map(({ kind }) => kind))];

/** Gives phrases such as `nan in 3 runs`. */
export function runsByKind(runs: SymptomRuns | undefined): string[] {
  return Object.entries(runs?.byKind ?? {}).map(([kind, n]) => `${kind} in ${count(n, 'run')}`);
}
