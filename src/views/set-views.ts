// A command that names several scenarios gives a plan or a comparison for each.

import type { ComparisonRecord } from '../formats/comparison-record.js';
import { RATE } from '../formats/measure.js';
import type { PlanRecord, Started } from '../formats/plan-record.js';
import type { ComparisonSet } from '../jobs/compare/comparison-set.js';
import { commonestFailure, intervalColumns, muted, rateColumns, tableOf, tag } from './cells.js';
import { changedSentence, changedStep, claimSentence } from './comparison-measure.js';
import { scenarios } from './comparison-sections.js';
import { nextSteps } from './comparison-view.js';
import { confidence, leadSentence } from './comparison-wording.js';
import { count, decimal } from './format-value.js';
import { gateStatus } from './gate-wording.js';
import { figureName, formatOf, scoreColumns } from './measure-wording.js';
import { planProgress, planView } from './plan-view.js';
import { progressOf, repeatStep, type ViewContext } from './result-frame.js';
import type { Cell, Remark, ResultView } from './result-view.js';
import { describeSeeds } from './seed-wording.js';
import { faultsOfB, statusOf } from './status.js';

function stateOf(parts: Started[], asked = parts.length): Started['state'] {
  if (parts.some(({ state }) => state === 'running')) return 'running';
  const completed = parts.filter(({ state }) => state === 'completed').length;
  return completed === asked ? 'completed' : 'interrupted';
}

const sum = (values: number[]) => values.reduce((all, value) => all + value, 0);

function frameOf(parts: Started[]) {
  const title = `${parts[0]?.game} ${parts.map(({ scenario }) => scenario).join(', ')}`;
  return { title, details: [], warnings: [], facts: [] };
}

function named({ scenario }: Started, remarks: (Remark | undefined)[]): Remark[] {
  return remarks.flatMap((it) => (it ? { ...it, text: `${scenario}: ${it.text}` } : []));
}

export function planSetView(plans: PlanRecord[], context: ViewContext): ResultView {
  const [first] = plans as [PlanRecord];
  const verdicts: Record<string, number> = {};
  for (const [name, runs] of plans.flatMap((plan) => Object.entries(plan.verdicts)))
    verdicts[name] = (verdicts[name] ?? 0) + runs;
  const gates = plans.flatMap((plan) => plan.gates ?? []);
  const symptoms = plans.flatMap((plan) => plan.symptoms ?? []);
  const rates = plans.flatMap(({ rate }) => rate ?? []);
  const means = plans.flatMap(({ score }) => score?.mean ?? []);
  const measure = (means.length > 0 && first.score?.measure) || RATE;
  const figures = measure === RATE ? rates : means;
  const range = [
    ...new Set([Math.min(...figures), Math.max(...figures)].map(formatOf(measure))),
  ].join(' to ');
  return {
    ...frameOf(plans),
    status: statusOf({ ...first, state: stateOf(plans), verdicts, gates, symptoms }),
    headline:
      rates.length === 0
        ? 'No run has finished.'
        : `Over ${count(figures.length, 'scenario')}, the ${figureName(measure)} is ${range}.`,
    about: `${count(plans.length, 'scenario')}, ${describeSeeds(first)}`,
    sections: [
      {
        title: 'Each scenario',
        weight: 'main',
        table: tableOf(plans, [
          ['Scenario', ({ scenario }) => scenario],
          ...scoreColumns(first.score?.measure),
          ...rateColumns(),
          ...intervalColumns(),
          ['Commonest failure', commonestFailure],
          ['Plan', ({ id }) => muted(id, { page: 'plan', id })],
          ['Gates', gateOutcome],
        ]),
      },
    ],
    steps: plans.flatMap((plan) => named(plan, [planProgress(plan)])),
    parts: plans.filter(({ finished }) => finished > 0).map((plan) => planView(plan, context)),
  };
}

function gateOutcome(plan: PlanRecord): Cell {
  const { gates = [] } = plan;
  const missed = gates.filter(({ passed }) => !passed);
  const gate = missed[0] ?? gates[0];
  if (!gate) return '';
  const { text, tone } = gateStatus(gate, plan);
  return [tag(text, tone), missed.map(({ expression }) => expression).join(', ')];
}

export function comparisonSetView(set: ComparisonSet, context: ViewContext): ResultView {
  const { comparisons, verdict } = set;
  const uses = (method: string) => comparisons.find((it) => it.method === method);
  const [sequential, paired] = [uses('sequential'), uses('paired')];
  const first = sequential ?? paired ?? (comparisons[0] as ComparisonRecord);
  const { id, tests, alpha, sample, seed } = first;
  const state = stateOf(comparisons, tests);
  const whole = { ...first, state, verdict, faults: sum(comparisons.map(faultsOfB)) };
  const completed = comparisons.filter((it) => it.state === 'completed').length;
  const details = [
    ...comparisons
      .filter((it) => it.untestable || it.regressions?.length || faultsOfB(it) > 0)
      .map((it) => `${it.scenario}: ${leadSentence(it)}`),
    sequential &&
      `Paired by seed. Each of the ${count(tests, 'sequential test')} has alpha ${decimal(alpha)}, so the intervals hold together at ${confidence(alpha * tests)}.`,
    paired &&
      `Paired by seed. The verdicts are after Holm's correction for ${count(tests, 'test')}, and the ${confidence(alpha)} intervals are unadjusted.`,
    ...comparisons.flatMap((it) => {
      const said = `${claimSentence(it)} ${changedSentence(it)}`.trim();
      return said ? `${it.scenario}: ${said}` : [];
    }),
  ];
  const seeds = sample === undefined ? `from seed ${seed}` : `on --sample ${sample}`;
  return {
    ...frameOf(comparisons),
    status: statusOf(whole),
    headline: setLead(comparisons),
    details: details.filter((text) => text !== undefined),
    progress: progressOf(whole, `${completed} of ${count(tests, 'scenario')} finished`, id),
    about: `${count(tests, 'scenario')}, ${seeds}`,
    sections: [scenarios(comparisons)],
    steps: [
      ...comparisons.flatMap((it) => named(it, [...nextSteps(it, context), ...changedStep(it)])),
      // A stopped command does not return the scenarios that it had not begun.
      ...(comparisons.length === tests ? repeatStep(first, { ...context, set }) : []),
    ],
  };
}

function setLead(comparisons: ComparisonRecord[]): string {
  const claimOf = ({ state, verdict }: ComparisonRecord) =>
    state === 'completed' || verdict === 'worse' ? verdict : 'not yet judged';
  const claims = ['worse', 'better', 'equivalent', 'inconclusive', 'not yet judged'].flatMap(
    (claim) => {
      const where = comparisons.filter((it) => claimOf(it) === claim);
      return where.length > 0 ? `${claim} on ${where.map((it) => it.scenario).join(', ')}` : [];
    },
  );
  return `Against A, B is ${claims.join('; ')}.`;
}
