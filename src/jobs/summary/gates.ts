// A gate, given with `--require`, is what a plan must reach for its command to pass.
import { usageError, type Warning } from '../../errors.js';
import { type Gate, isShare, type PlanRecord, splitGate } from '../../formats/plan-record.js';
import { isFault, type RunRecord, VERDICTS, type Verdict } from '../../formats/run-record.js';
import { didYouMean } from '../../game/nearest.js';
import { parseNumber } from '../../game/words.js';
import { ExactSum } from '../../stats/exact-sum.js';

const OPERATORS = {
  '>=': (a: number, b: number) => a >= b,
  '<=': (a: number, b: number) => a <= b,
  '==': (a: number, b: number) => a === b,
  '!=': (a: number, b: number) => a !== b,
  '>': (a: number, b: number) => a > b,
  '<': (a: number, b: number) => a < b,
};
const FIELDS = ['last', 'min', 'max', 'mean', 'firstTick'] as const;
type MetricField = (typeof FIELDS)[number];

export interface GateCondition {
  expression: string;
  name: string;
  holds(actual: number): boolean;
}

const gateError = (expression: string, problem: string, inForm = problem) =>
  usageError(
    `--require "${expression}" ${problem}`,
    '--require',
    `The gate "${expression}" ${inForm}`,
  );

export function parseGate(typed: string): GateCondition {
  const expression = String(typed).trim();
  const refuse = (why: string, inForm = why) =>
    gateError(expression, `is refused. ${why}`, `is refused. ${inForm}`);
  const { name, operator, bound } = splitGate(expression);
  if (operator === '') {
    throw refuse(
      'It has no comparison. A shell takes > and < for itself, so put it in quotes: ' +
        `--require "${expression || 'rate'}>=0.8". Without them, it may have left a file named like "=0.8".`,
      'It needs a comparison and a number, such as rate>=0.8.',
    );
  }
  if (!Object.hasOwn(OPERATORS, operator)) {
    throw refuse(`"${operator}" is not one of ${Object.keys(OPERATORS).join(' ')}.`);
  }
  // Moving the point is exact, where 0.7 / 100 is not 0.007.
  const limit = parseNumber(bound.replace(/\s?%$/, 'e-2'));
  if (name === '' || limit === undefined) {
    throw refuse('It takes one name, one comparison and one number, such as "rate>=0.8".');
  }
  if (isShare(name) && (limit < 0 || limit > 1)) {
    const advice =
      limit > 1 && limit <= 100 ? ` For a percentage: "${name}${operator}${limit}%".` : '';
    throw refuse(`${name} is a share of the runs, from 0 to 1.${advice}`);
  }
  const compare = OPERATORS[operator as keyof typeof OPERATORS];
  return { expression, name, holds: (actual) => compare(actual, limit) };
}

/** Gives the gates for a plan's first line. */
export function unjudged(conditions: Pick<GateCondition, 'expression'>[]): Gate[] | undefined {
  const gates = conditions.map(({ expression }) => ({ expression, actual: null, passed: false }));
  return gates.length > 0 ? gates : undefined;
}

/** Gives each metric and field that a name may stand for. A whole name comes first. */
function readingsOf(name: string): [metric: string, field: MetricField][] {
  const field = FIELDS.find((it) => name.endsWith(`.${it}`));
  const whole: [string, MetricField] = [name, 'last'];
  return field ? [whole, [name.slice(0, -field.length - 1), field]] : [whole];
}

function unknownNames(conditions: GateCondition[], metrics: string[]): GateCondition[] {
  return conditions.filter(
    ({ name }) => !isShare(name) && !readingsOf(name).some(([metric]) => metrics.includes(metric)),
  );
}

function nearestName(name: string, metrics: string[]): string {
  const fields = metrics.flatMap((metric) => FIELDS.map((field) => `${metric}.${field}`));
  return didYouMean(name, ['rate', ...metrics, ...VERDICTS, ...(name.includes('.') ? fields : [])]);
}

/** For a game with no `metrics` hook, every name is known before any run. */
export function refuseMetricNames(conditions: GateCondition[], game: string): void {
  const [unknown] = unknownNames(conditions, []);
  if (!unknown) return;
  throw gateError(
    unknown.expression,
    `is refused. "${unknown.name}" is not the rate or a verdict, ` +
      `and ${game} has no \`metrics\` hook. ${nearestName(unknown.name, [])}`,
  );
}

/** Any run may be the first to report a metric, so only the last one settles that it does not exist. */
export function refuseUnreportedNames(conditions: GateCondition[], plans: PlanRecord[]): void {
  if (plans.some(({ state }) => state !== 'completed')) return;
  // Where every run met a fault, the faults are what to report, and the gate is missed for want of a value.
  if (plans.every(({ verdicts }) => Object.keys(verdicts).every(isFault))) return;
  const metrics = [...new Set(plans.flatMap((plan) => Object.keys(plan.metrics)))];
  const [unknown] = unknownNames(conditions, metrics);
  if (!unknown) return;
  throw gateError(
    unknown.expression,
    `names nothing: no run reported a metric "${unknown.name}". ` +
      `${nearestName(unknown.name, metrics)}\nThe runs are kept, in ${plans.map(({ id }) => id).join(', ')}.`,
  );
}

/** Gathers what one plan's gates need from its runs. */
export class GateTally {
  private readonly conditions: GateCondition[];
  /** A metric that ended as NaN in any run has no mean, and the other runs must not pass for it. */
  private readonly notFinite = new Set<string>();
  private readonly means: { metric: string; field: MetricField; sum: ExactSum; runs: number }[];

  constructor(gates: Gate[]) {
    this.conditions = gates.map(({ expression }) => parseGate(expression));
    this.means = this.conditions
      .flatMap(({ name }) => (isShare(name) ? [] : readingsOf(name)))
      .map(([metric, field]) => ({ metric, field, sum: new ExactSum(), runs: 0 }));
  }

  add({ metrics, verdict }: RunRecord): void {
    if (verdict === 'aborted') return;
    for (const mean of this.means) {
      const value = metrics[mean.metric]?.[mean.field];
      if (value === null && mean.field === 'last') this.notFinite.add(mean.metric);
      if (typeof value !== 'number') continue;
      mean.sum.add(value);
      mean.runs++;
    }
  }

  /** Lets the user stop a long plan that a typing mistake would spoil. */
  warnOfUnseenNames(metrics: string[], warn: (warning: Warning) => void): void {
    for (const { name } of unknownNames(this.conditions, metrics)) {
      const message = `--require names "${name}", which no run has reported so far. ${nearestName(name, metrics)}`;
      warn({ code: 'gate_unseen', message });
    }
  }

  judge(plan: PlanRecord): Gate[] {
    return this.conditions.map(({ expression, name, holds }) => {
      const { actual, runs } = this.measure(name, plan);
      const passed = plan.state === 'completed' && actual !== null && holds(actual);
      return { expression, actual, passed, ...(runs > 0 && runs < plan.finished && { runs }) };
    });
  }

  private measure(name: string, plan: PlanRecord): { actual: number | null; runs: number } {
    if (isShare(name)) {
      const amount = plan.verdicts[(name === 'rate' ? 'success' : name) as Verdict] ?? 0;
      return { actual: plan.finished > 0 ? amount / plan.finished : null, runs: plan.finished };
    }
    const [metric, field] = readingsOf(name).find(([it]) => Object.hasOwn(plan.metrics, it)) ?? [];
    const found = this.means.find((mean) => mean.metric === metric && mean.field === field);
    if (!found?.runs || (field === 'last' && this.notFinite.has(found.metric)))
      return { actual: null, runs: 0 };
    const mean = found.sum.value / found.runs;
    // The mean of 0.1, 0.1 and 0.1 must not come out over 0.1.
    return {
      actual: Number.isInteger(mean) ? mean : Number(mean.toPrecision(15)),
      runs: found.runs,
    };
  }
}
