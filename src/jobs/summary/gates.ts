// A gate, given with `--require`, is what a plan must reach for its command to pass.
import { usageError, type Warning } from '../../errors.js';
import { type Gate, isShare, type PlanRecord, splitGate } from '../../formats/plan-record.js';
import { isFault, type RunRecord, VERDICTS, type Verdict } from '../../formats/run-record.js';
import { SHOWN_KINDS, type ShownKind, shows } from '../../formats/shown-kinds.js';
import { didYouMean } from '../../game/nearest.js';
import { parseNumber } from '../../game/words.js';
import type { GameInfo } from '../../play/session.js';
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
  /** The name stands for this, unless the game reports a metric of that name. */
  shown?: ShownKind;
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
  const shown = kindNamed(name);
  const fitsShare = limit >= 0 && limit <= 1;
  // A kind's bare name may be a metric's, which takes any number.
  if (!fitsShare && (isShare(name) || (shown && shown.kind !== name))) {
    const advice =
      limit > 1 && limit <= 100 ? ` For a percentage: "${name}${operator}${limit}%".` : '';
    throw refuse(`${name} is a share of the runs, from 0 to 1.${advice}`);
  }
  const compare = OPERATORS[operator as keyof typeof OPERATORS];
  const holds = (actual: number) => compare(actual, limit);
  return { expression, name, holds, ...(fitsShare && shown && { shown }) };
}

/** `finding:blocked` reaches the kind in a game that has a metric named `blocked`. */
function kindNamed(name: string): ShownKind | undefined {
  return SHOWN_KINDS.find(({ of, kind }) => name === kind || name === `${of}:${kind}`);
}

/** Says whether the gates need a scan, and refuses them if the game cannot have one. */
export function needScan(conditions: GateCondition[], game: GameInfo): boolean {
  const gate = conditions.find(({ shown }) => shown?.of === 'finding');
  if (!gate || game.hooks.includes('agents')) return Boolean(gate);
  if (game.hooks.includes('metrics')) return false;
  throw gateError(
    gate.expression,
    `is refused. "${gate.name}" is a kind of finding, and ${game.name} has no \`agents\` hook. ` +
      'Add agents(world), which returns a list of { id, x, y }.',
  );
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

function unknownNames(
  conditions: GateCondition[],
  metrics: string[],
  scanned: boolean,
): GateCondition[] {
  return conditions
    .filter(({ shown }) => !shown || (shown.of === 'finding' && !scanned))
    .filter(
      ({ name }) =>
        !isShare(name) && !readingsOf(name).some(([metric]) => metrics.includes(metric)),
    );
}

function adviceFor({ name, shown }: GateCondition, metrics: string[]): string {
  if (shown)
    return 'As a kind of finding, it needs an `agents` hook, and runs played with --motion.';
  const named = kindNamed(name);
  if (named) return `As a kind of ${named.of}, it is a share of the runs, from 0 to 1.`;
  const kinds = SHOWN_KINDS.map(({ kind }) => kind);
  const fields = metrics.flatMap((metric) => FIELDS.map((field) => `${metric}.${field}`));
  return didYouMean(name, [
    'rate',
    ...metrics,
    ...VERDICTS,
    ...kinds,
    ...(name.includes('.') ? fields : []),
  ]);
}

/** For a game with no `metrics` hook, every name is known before any run. */
export function refuseMetricNames(conditions: GateCondition[], game: string): void {
  const [unknown] = unknownNames(conditions, [], true);
  if (!unknown) return;
  throw gateError(
    unknown.expression,
    `is refused. "${unknown.name}" is not the rate or a verdict, ` +
      `and ${game} has no \`metrics\` hook. ${adviceFor(unknown, [])}`,
  );
}

/** Any run may be the first to report a metric, so only the last one settles that it does not exist. */
export function refuseUnreportedNames(conditions: GateCondition[], plans: PlanRecord[]): void {
  if (plans.some(({ state }) => state !== 'completed')) return;
  // Where every run met a fault, the faults are what to report, and the gate is missed for want of a value.
  if (plans.every(({ verdicts }) => Object.keys(verdicts).every(isFault))) return;
  const metrics = [...new Set(plans.flatMap((plan) => Object.keys(plan.metrics)))];
  const [unknown] = unknownNames(
    conditions,
    metrics,
    plans.some(({ scan }) => scan),
  );
  if (!unknown) return;
  throw gateError(
    unknown.expression,
    `names nothing: no run reported a metric "${unknown.name}". ` +
      `${adviceFor(unknown, metrics)}\nThe runs are kept, in ${plans.map(({ id }) => id).join(', ')}.`,
  );
}

/** A metric that was NaN from its first sample has no series, and only its symptom tells of it. */
function endedNotFinite({ metrics, symptoms = [] }: RunRecord, name: string): boolean {
  if (Object.hasOwn(metrics, name)) return metrics[name]?.last === null;
  return symptoms.some(({ kind, path }) => kind === 'nan' && path === `metrics.${name}`);
}

/** Gathers what one plan's gates need from its runs. */
export class GateTally {
  private readonly conditions: GateCondition[];
  /** A metric that ended as NaN in any run has no mean, and the other runs must not pass for it. */
  private readonly notFinite = new Set<string>();
  private readonly means: { metric: string; field: MetricField; sum: ExactSum; runs: number }[];
  /** Each kind counts the runs that were looked at for it, and those that showed it. */
  private readonly kinds = new Map<ShownKind, { runs: number; showing: number }>();
  private readonly scanned: boolean;

  constructor(gates: Gate[], scanned: boolean) {
    this.scanned = scanned;
    this.conditions = gates.map(({ expression }) => parseGate(expression));
    for (const { shown } of this.conditions)
      if (shown) this.kinds.set(shown, { runs: 0, showing: 0 });
    this.means = this.conditions
      .flatMap(({ name }) => (isShare(name) ? [] : readingsOf(name)))
      .map(([metric, field]) => ({ metric, field, sum: new ExactSum(), runs: 0 }));
  }

  add(record: RunRecord): void {
    const { metrics, verdict } = record;
    if (verdict === 'aborted') return;
    for (const [kind, counts] of this.kinds) {
      const showed = shows(record, kind);
      if (showed !== undefined) counts.runs++;
      if (showed) counts.showing++;
    }
    for (const mean of this.means) {
      const value = metrics[mean.metric]?.[mean.field];
      if (mean.field === 'last' && endedNotFinite(record, mean.metric))
        this.notFinite.add(mean.metric);
      if (typeof value !== 'number') continue;
      mean.sum.add(value);
      mean.runs++;
    }
  }

  /** Lets the user stop a long plan that a typing mistake would spoil. */
  warnOfUnseenNames(metrics: string[], warn: (warning: Warning) => void): void {
    for (const gate of unknownNames(this.conditions, metrics, this.scanned)) {
      const message = `--require names "${gate.name}", which no run has reported so far. ${adviceFor(gate, metrics)}`;
      warn({ code: 'gate_unseen', message });
    }
  }

  judge(plan: PlanRecord): Gate[] {
    return this.conditions.map(({ expression, name, holds, shown }) => {
      const kind = Object.hasOwn(plan.metrics, name) ? undefined : shown;
      const { actual, runs } = kind ? this.shareOf(kind) : this.measure(name, plan);
      const isPartial = runs < plan.finished;
      const passed =
        plan.state === 'completed' && actual !== null && holds(actual) && !(kind && isPartial);
      return {
        expression,
        actual,
        passed,
        ...(runs > 0 && isPartial && { runs }),
        ...(kind && { of: kind.of }),
      };
    });
  }

  private shareOf(kind: ShownKind): { actual: number | null; runs: number } {
    const { runs = 0, showing = 0 } = this.kinds.get(kind) ?? {};
    return { actual: runs > 0 ? showing / runs : null, runs };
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
