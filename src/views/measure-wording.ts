// These words and figures are for whatever a result was judged by.
import { isNumeric, type Measure, type ScoreSummary } from '../formats/measure.js';
import type { Summary } from '../formats/plan-record.js';
import { type ColumnOf, FIGURE, muted } from './cells.js';
import { count, decimal, percent, span } from './format-value.js';
import type { Remark } from './result-view.js';

/** Names the figure that sums a measure up, as in "the mean gold". */
export function figureName({ kind, name }: Measure): string {
  return {
    rate: 'success rate',
    verdict: `share of runs that end as ${name}`,
    finding: `share of runs with ${name}`,
    symptom: `share of runs with ${name}`,
    metric: `mean ${name}`,
    ticks: 'mean length in ticks',
    tickMs: 'mean cost of a tick in ms',
  }[kind];
}

/** Two large means may differ only in a late digit, so a number keeps more than `decimal` does. */
export function amount(value: number): string {
  const size = Math.abs(value);
  return size >= 100 && size < 1e15 ? decimal(value) : String(Number(value.toPrecision(4)));
}

export const formatOf = (measure: Measure) => (isNumeric(measure) ? amount : percent);

export const directionOf = ({ better }: Measure) => `${better} is better`;

/** Says which runs have no value, and how they count. */
export function missingRule({ kind, better }: Measure): string {
  const why = {
    rate: '',
    verdict: 'a fault',
    finding: 'a fault or a scan that could not tell',
    symptom: 'a fault or an older record',
    metric: 'a fault or no finite number at its end',
    ticks: better === 'lower' ? 'no success' : 'a fault',
    tickMs: 'a fault or too few ticks to time',
  }[kind];
  return `A run with ${why} has no value, and counts as the worst one.`;
}

export function scoreSentence(score: ScoreSummary): string {
  const { measure, mean, interval, sd, min, max, runs } = score;
  if (mean === null) return `None of ${count(runs, 'run')} gave a value of ${measure.name}.`;
  const format = formatOf(measure);
  const range = interval ? ` (95% interval ${span(interval, format)})` : '';
  const lead = `The ${figureName(measure)} is ${format(mean)}${range} over ${count(runs, 'run')}`;
  if (!isNumeric(measure) || sd === null) return `${lead}.`;
  return `${lead}, with a standard deviation of ${amount(sd)}, from ${span([min ?? 0, max ?? 0], amount)}.`;
}

export function missingSentence({ measure, missing, runs }: ScoreSummary): string {
  return missing > 0
    ? `No value in ${missing} of ${count(runs, 'run')}. ${missingRule(measure)}`
    : '';
}

export function scoreColumns<Row extends Pick<Summary, 'score'>>(
  measure: Measure | undefined,
): ColumnOf<Row>[] {
  if (!measure || measure.kind === 'rate') return [];
  const format = formatOf(measure);
  const column = (
    head: string,
    cell: (score: ScoreSummary) => ReturnType<ColumnOf<Row>[1]>,
  ): ColumnOf<Row> => [head, ({ score }) => (score?.runs ? cell(score) : ''), FIGURE];
  return [
    column(isNumeric(measure) ? `Mean ${measure.name}` : measure.name, ({ mean }) =>
      mean === null ? muted('no value') : format(mean),
    ),
    column('95% interval', ({ interval }) => (interval ? span(interval, format) : '')),
    column('Std. dev.', ({ sd }) => (sd === null || !isNumeric(measure) ? '' : amount(sd))),
  ];
}

/** A game whose every run meets the time limit may have no end, and have left that unsaid. */
export function endlessAdvice(summaries: Pick<Summary, 'finished' | 'verdicts'>[]): Remark[] {
  const timedOut = summaries.every(
    ({ finished, verdicts }) => (verdicts.overall_timeout ?? 0) === finished,
  );
  if (!timedOut || summaries.every(({ finished }) => finished === 0)) return [];
  return [
    {
      text: 'Every run timed out. If the game has no end, add `endless: true` to its adapter: lasting until overallTimeoutS is then a success.',
    },
  ];
}
