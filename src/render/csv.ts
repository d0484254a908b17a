import { stringify } from 'csv-stringify/sync';
import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import { isNumeric, type Measure, measureOf, signOf } from '../formats/measure.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { isFault, type RunRecord, VERDICTS } from '../formats/run-record.js';
import type { Cell, SweepRecord } from '../formats/sweep-record.js';
import { SYMPTOM_KINDS } from '../formats/symptom.js';
import type { CountedPair, CountedRun } from '../jobs/compare/stored-pairs.js';
import { wordValue } from '../views/format-value.js';
import { describeSymptom, kindsOf } from '../views/symptom-wording.js';
import { printable } from './text.js';

type CsvColumn<Row> = [name: string, read: (row: Row) => unknown];

export function planCsv(plan: PlanRecord, runs: Iterable<RunRecord>): Iterable<string> {
  return drawCsv<RunRecord>(runs, [
    ['seed', (run) => run.seed],
    ...runColumns<RunRecord>('', Object.keys(plan.metrics), (run) => run),
    ...plan.funnel.map(
      ({ name }): CsvColumn<RunRecord> => [
        `milestone.${name}`,
        (run) => run.milestones.find((it) => it.name === name)?.tick,
      ],
    ),
    ['durationMs', (run) => run.durationMs],
    ['symptoms', symptomsIn],
    ['tickMs', (run) => run.cost?.tickMs],
  ]);
}

/** Several scenarios share one table, whose last column tells them apart. */
export function comparisonCsv(
  comparisons: ComparisonRecord[],
  pairsOf: (comparison: ComparisonRecord) => Iterable<CountedPair>,
) {
  type Row = CountedPair & { scenario: string };
  const rows = function* (): Generator<Row> {
    for (const it of comparisons)
      for (const pair of pairsOf(it)) yield { ...pair, scenario: it.scenario };
  };
  const side = (name: 'a' | 'b') => {
    const metrics = new Set(comparisons.flatMap((it) => Object.keys(it[name].metrics)));
    return runColumns<Row>(`${name}.`, [...metrics], (it) => it[name]);
  };
  const scenario: CsvColumn<Row> = ['scenario', (row) => row.scenario];
  const measure = measureOf(comparisons[0] ?? {});
  const values = (['a', 'b'] as const).map(
    (name): CsvColumn<Row> => [`${name}.value`, (row) => row[name]?.value],
  );
  return drawCsv<Row>(rows(), [
    ['seed', (pair) => pair.seed],
    ['change', (pair) => changeIn(pair, measure)],
    ...side('a'),
    ...side('b'),
    ['a.symptoms', ({ a }) => symptomsIn(a)],
    ['b.symptoms', ({ b }) => symptomsIn(b)],
    ...(measure.kind === 'rate' ? [] : values),
    ...(comparisons.length > 1 ? [scenario] : []),
  ]);
}

function changeIn({ a, b }: CountedPair, measure: Measure): string | undefined {
  if (!a || !b) return undefined;
  // As in the test, a run with no value counts as the worst one.
  const worst = isNumeric(measure) ? -Infinity : Math.min(0, signOf(measure));
  const rank = ({ value }: CountedRun) => (value === undefined ? worst : signOf(measure) * value);
  const [before, after] = [rank(a), rank(b)];
  if (before !== after) return after > before ? 'fixed' : 'broke';
  return isFault(b.verdict) && a.verdict !== b.verdict ? 'faulted' : 'same';
}

export function sweepCsv({ vary, cells }: SweepRecord): Iterable<string> {
  const scored = cells[0]?.score?.measure.name;
  const score: CsvColumn<Cell>[] = [
    [`score.${scored}.mean`, (cell) => cell.score?.mean],
    [`score.${scored}.low`, (cell) => cell.score?.interval?.[0]],
    [`score.${scored}.high`, (cell) => cell.score?.interval?.[1]],
    [`score.${scored}.sd`, (cell) => cell.score?.sd],
    [`score.${scored}.missing`, (cell) => cell.score?.missing],
  ];
  const seen = VERDICTS.filter((verdict) => cells.some((cell) => cell.verdicts[verdict]));
  return drawCsv<Cell>(cells, [
    ...vary.map(
      ({ option }): CsvColumn<Cell> => [`option.${option}`, (cell) => cell.values[option]],
    ),
    ['planId', (cell) => cell.planId],
    ['finished', (cell) => cell.finished],
    ['successes', (cell) => cell.successes],
    ['rate', (cell) => cell.rate],
    ['low', (cell) => cell.interval?.[0]],
    ['high', (cell) => cell.interval?.[1]],
    ...seen.map((name): CsvColumn<Cell> => [`verdict.${name}`, (cell) => cell.verdicts[name] ?? 0]),
    ...SYMPTOM_KINDS.filter((kind) => cells.some((cell) => cell.symptomRuns?.byKind[kind])).map(
      (kind): CsvColumn<Cell> => [
        `symptom.${kind}`,
        ({ symptomRuns }) => symptomRuns && (symptomRuns.byKind[kind] ?? 0),
      ],
    ),
    ...(scored === undefined ? [] : score),
  ]);
}

/** Each fault, symptom and win has a row, and so has what did not confirm. */
export function explorationCsv({ faults, symptoms, won, unconfirmed }: ExplorationRecord) {
  type Row = Record<string, unknown>;
  const rows: Row[] = [
    ...faults.map((it) => ({ ...it, found: 'fault', kind: it.verdict })),
    ...symptoms.map((it) => ({ ...it, found: 'symptom', message: describeSymptom(it) })),
    ...(won ? [{ ...won, found: 'win' }] : []),
    ...unconfirmed.map((it) => ({ ...it, found: 'unconfirmed' })),
  ];
  const names = [
    'found',
    'kind',
    'message',
    'site',
    'seed',
    'run',
    'ticks',
    'inputs',
    'shrunk',
    'file',
  ];
  return drawCsv<Row>(
    rows,
    names.map((name) => [name, (row) => row[name]]),
  );
}

/** The field is empty for a run that was not watched. */
function symptomsIn(run: CountedRun | undefined): string | undefined {
  return run?.symptoms && (kindsOf(run.symptoms).join(' ') || 'none');
}

function runColumns<Row>(
  prefix: string,
  metrics: string[],
  runOf: (row: Row) => CountedRun | undefined,
): CsvColumn<Row>[] {
  return [
    ...(['id', 'verdict', 'reason', 'ticks'] as const).map(
      (key): CsvColumn<Row> => [prefix + key, (row) => runOf(row)?.[key]],
    ),
    ...metrics.map(
      (name): CsvColumn<Row> => [
        `${prefix}metric.${name}`,
        (row) => runOf(row)?.metrics[name]?.last ?? notFinite(runOf(row)?.metrics[name]),
      ],
    ),
  ];
}

const notFinite = (series?: { endedAs?: string }) =>
  series?.endedAs === undefined ? undefined : Number(series.endedAs);

function* drawCsv<Row>(rows: Iterable<Row>, columns: CsvColumn<Row>[]): Generator<string> {
  yield line(columns.map(([name]) => name));
  for (const row of rows) yield line(columns.map(([, read]) => read(row)));
}

function line(values: unknown[]): string {
  // Some spreadsheets trim a field before they look for a formula, or split it at ; or a tab.
  const fields = values.map((value) =>
    typeof value === 'number' ? value : printable(wordValue(value ?? '')).trimStart(),
  );
  return stringify([fields], { escape_formulas: true, quoted_match: /[;\t]/ });
}
