import { isForeign, isImportedPlan } from '../formats/imported.js';
import {
  type Gate,
  isShare,
  type PlanRecord,
  type Started,
  splitGate,
} from '../formats/plan-record.js';
import { isFailure } from '../formats/run-record.js';
import type { Cell } from '../formats/sweep-record.js';
import type { FaultsByRun } from '../jobs/history/faults.js';
import type { PlanSet } from '../jobs/plan/plan-start.js';
import {
  count,
  decimal,
  duration,
  optionWords,
  percent,
  shorten,
  span,
} from '../views/format-value.js';
import { describeSeeds, seedName } from '../views/seed-wording.js';
import { formatPlanScan } from './scan-text.js';
import { canShrink, shrinkCommand } from './shrink-text.js';
import {
  bar,
  bold,
  type Commands,
  dim,
  green,
  lines,
  paintVerdict,
  paragraphs,
  red,
  section,
  table,
} from './text.js';

const SHOWN_REASONS = 12;

export function describePlan(plan: PlanRecord): string {
  const setup = `${plan.game} ${plan.scenario} ${optionWords(plan.options)}`.trim();
  return `Plan ${plan.id}: ${setup}, ${describeSeeds(plan)}`;
}

export function formatPlan(plan: PlanRecord, command: Commands, faults: FaultsByRun): string {
  const played = plan.durationMs > 0 ? `, played in ${duration(plan.durationMs)}` : '';
  return paragraphs(
    lines(
      rateSentence(plan),
      plan.state === 'running' && `Still running: ${plan.finished} of ${plan.total} have finished.`,
      plan.state === 'interrupted' &&
        (isImportedPlan(plan) || plan.shards
          ? plan.finished < plan.total
            ? `Incomplete: ${plan.finished} of ${plan.total} are among the imported runs, and finished.`
            : 'It is not known to have completed.'
          : `Interrupted: ${plan.finished} of ${plan.total} finished, and are kept. Go on: ${command('plan', 'resume', plan.sweepId ?? plan.id)}`),
      dim(describePlan(plan) + played),
    ),
    verdicts(plan),
    reasons(plan),
    funnel(plan),
    metrics(plan),
    formatPlanScan(plan, command),
    section(
      'Shortest failure of each kind',
      table(
        plan.shortest.map(({ verdict, id, seed, ticks }) => [
          paintVerdict(verdict),
          seedName(seed),
          count(ticks, 'tick'),
          command(isForeign(plan) ? 'show' : 'replay', id),
        ]),
      ),
    ),
    offerShrink(plan, command, faults),
    plan.shortest.length > 0 &&
      !isForeign(plan) &&
      `After a change, play the failures again: ${command('retry', plan.id)}`,
    formatWarnings(plan),
    gates(plan),
  );
}

function offerShrink(plan: PlanRecord, command: Commands, faults: FaultsByRun): string {
  const run =
    plan.reasons.find(({ verdict, shortest }) => canShrink(verdict, faults.get(shortest.id)))
      ?.shortest ?? plan.shortest.find(({ verdict }) => verdict === 'invariant_failed');
  if (!run || isForeign(plan)) return '';
  return `Find the fewest inputs that still fail: ${shrinkCommand(command, run.id)}`;
}

export function formatWarnings({ warnings }: Started): string {
  return section('Warnings', lines(...warnings.map(({ code, message }) => `${code}: ${message}`)));
}

export function formatPlanSet({ plans }: PlanSet, command: Commands, faults: FaultsByRun): string {
  const gated = plans.some((plan) => plan.gates);
  const rows = plans.map((plan) => [
    plan.scenario,
    ...rateColumns(plan),
    dim(plan.id),
    ...(gated ? [gateOutcome(plan)] : []),
  ]);
  const head = ['scenario', ...RATE_HEAD, 'plan', ...(gated ? ['gates'] : [])];
  return paragraphs(
    ...plans
      .filter(({ finished }) => finished > 0)
      .map((plan) => section(plan.scenario, formatPlan(plan, command, faults))),
    section(
      `${count(plans.length, 'scenario')}, ${describeSeeds(plans[0] as PlanRecord)}`,
      lines(
        table(rows, head, [1, 2]),
        plans.some(({ state }) => state === 'interrupted') &&
          `Interrupted. The finished runs are kept. Go on with each: ${command('plan', 'resume', 'ID')}`,
      ),
    ),
  );
}

export const RATE_HEAD = ['succeeded', 'rate', '95% interval', 'commonest failure'];

export function rateColumns(summary: Omit<Cell, 'values' | 'planId'>): string[] {
  const { successes, finished, rate, interval, verdicts } = summary;
  const [commonest] = Object.entries(verdicts)
    .filter(([verdict]) => isFailure(verdict))
    .sort(([, a], [, b]) => b - a);
  return [
    `${successes}/${finished}`,
    rate === null ? '' : percent(rate),
    interval ? span(interval) : dim(rate === null ? 'not played' : 'one result'),
    commonest ? `${commonest[1]} ${paintVerdict(commonest[0])}` : '',
  ];
}

function gateOutcome({ gates = [], state }: PlanRecord): string {
  if (state !== 'completed') return red('not passed');
  const missed = gates.filter(({ passed }) => !passed).map(({ expression }) => expression);
  return missed.length === 0 ? green('passed') : `${red('missed')} ${missed.join(', ')}`;
}

function gates({ gates = [], state, finished }: PlanRecord): string {
  if (gates.length === 0) return '';
  const completed = state === 'completed';
  const rows = gates.map((gate) => [
    gate.passed ? green('passed') : red(completed ? 'missed' : 'not passed'),
    gate.expression,
    formatActual(gate) + (gate.runs ? dim(`, from ${gate.runs} of ${finished} runs`) : ''),
  ]);
  return section('Gates', lines(table(rows), !completed && 'Only a completed plan passes a gate.'));
}

/** Uses the gate's own unit, and as many digits as it takes to differ from the bound. */
function formatActual({ expression, actual }: Gate): string {
  if (actual === null) return 'no value';
  const { name, bound } = splitGate(expression);
  const unit = bound.endsWith('%') ? '%' : '';
  const value = Number((unit ? actual * 100 : actual).toPrecision(15));
  const short = Number(isShare(name) ? value.toPrecision(4) : value.toFixed(3));
  return `actual ${short === Number.parseFloat(bound) || short === 0 ? value : short}${unit}`;
}

function rateSentence({ rate, interval, successes, finished }: PlanRecord): string {
  if (rate === null) return 'No run has finished.';
  const range = interval ? ` (95% interval ${span(interval)})` : '';
  return `${bold(`${successes} of ${count(finished, 'run')} succeeded: ${percent(rate)}`)}${range}`;
}

function shareRows(counts: [string, number][], of: number): string {
  const rows = counts.map(([name, amount]) => [
    name,
    amount,
    percent(amount / of),
    bar(amount / of),
  ]);
  return of === 0 ? '' : table(rows, [], [1, 2]);
}

function verdicts(plan: PlanRecord): string {
  const counts = Object.entries(plan.verdicts).sort(([, a], [, b]) => b - a);
  const total = counts.reduce((sum, [, amount]) => sum + amount, 0);
  return section(
    'Verdicts',
    shareRows(
      counts.map(([verdict, amount]) => [paintVerdict(verdict), amount]),
      total,
    ),
  );
}

function reasons(plan: PlanRecord): string {
  const shown = plan.reasons.slice(0, SHOWN_REASONS);
  if (shown.length === 0) return '';
  const rows = shown.map(({ count: amount, verdict, reason, site, shortest }) => [
    amount,
    paintVerdict(verdict),
    lines(shorten(reason, 110) || dim('(no reason given)'), site !== null && dim(`at ${site}`)),
    dim(seedName(shortest.seed)),
  ]);
  const others =
    plan.finished - plan.successes - shown.reduce((sum, group) => sum + group.count, 0);
  return section(
    'Failure reasons',
    lines(table(rows, [], [0]), others > 0 && dim(`and ${others} for other reasons`)),
  );
}

function funnel(plan: PlanRecord): string {
  return section(
    'Milestones reached',
    shareRows(
      plan.funnel.map(({ name, reached }) => [name, reached]),
      plan.finished,
    ),
  );
}

function metrics(plan: PlanRecord): string {
  const rows = Object.entries(plan.metrics).map(([name, metric]) => [
    name,
    decimal(metric.mean),
    decimal(metric.min),
    dim(seedName(metric.minSeed)),
    decimal(metric.max),
    dim(seedName(metric.maxSeed)),
  ]);
  return section(
    'Metrics at the end of a run',
    table(rows, ['', 'mean', 'min', '', 'max', ''], [1, 2, 4]),
  );
}
