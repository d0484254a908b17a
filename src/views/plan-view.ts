import { isForeign, isImportedPlan } from '../formats/imported.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { withContent } from './cells.js';
import { costAlarms, planCost } from './cost-sections.js';
import { count, optionWords, percent, span } from './format-value.js';
import { endlessAdvice, missingSentence, scoreSentence } from './measure-wording.js';
import { findings, funnel, gates, metrics, reasons, shortest, verdicts } from './plan-sections.js';
import { invariantStep } from './query-commands.js';
import {
  frameOf,
  onItsGame,
  playedIn,
  progressOf,
  repeatStep,
  type ViewContext,
} from './result-frame.js';
import type { Remark, ResultView } from './result-view.js';
import { retryKindSteps } from './retry-steps.js';
import { canShrink, shrinkWords } from './run-commands.js';
import { describeSeeds, seedRange } from './seed-wording.js';
import { planSymptoms } from './symptom-sections.js';

export function describePlan(plan: PlanRecord): string {
  const setup = `${plan.game} ${plan.scenario} ${optionWords(plan.options)}`.trim();
  return `Plan ${plan.id}: ${setup}, ${describeSeeds(plan)}`;
}

export function planView(plan: PlanRecord, context: ViewContext): ResultView {
  const { rate, interval, successes, finished, score } = plan;
  const range = interval ? ` (95% interval ${span(interval)})` : '';
  const rated =
    rate === null
      ? 'No run has finished.'
      : `${successes} of ${count(finished, 'run')} succeeded: ${percent(rate)}${range}.`;
  const [headline = '', ...details] = (
    score?.runs ? [scoreSentence(score), missingSentence(score), rated] : [rated]
  ).filter(Boolean);
  const caption = 'The success rate, and its 95% interval.';
  return {
    ...frameOf('Plan', plan, context, {
      // An imported plan's seeds are not in a row.
      Seeds: isImportedPlan(plan) ? describeSeeds(plan) : seedRange(plan, plan.total),
      Build: plan.build,
      Options: optionWords(plan.options),
      Limits: optionWords({ ...plan.limits }),
    }),
    headline,
    details: [...details, ...costAlarms(plan.cost)],
    progress: planProgress(plan),
    about: describePlan(plan) + playedIn(plan),
    gauge:
      rate !== null && interval
        ? { value: rate, interval, text: percent(rate), range: span(interval), caption }
        : undefined,
    sections: withContent([
      gates(plan),
      verdicts(plan),
      funnel(plan),
      reasons(plan),
      planSymptoms(plan),
      findings(plan),
      metrics(plan, context),
      planCost(plan),
      shortest(plan),
    ]),
    steps: [
      ...endlessAdvice([plan]),
      ...querySteps(plan),
      ...failureSteps(plan, context),
      ...retryKindSteps(plan, context),
      ...repeatStep(plan, context),
    ],
  };
}

export function planProgress(plan: PlanRecord): Remark | undefined {
  const { state, finished, total, sweepId } = plan;
  if (state !== 'interrupted' || !(isImportedPlan(plan) || plan.shards))
    return progressOf(plan, `${finished} of ${count(total, 'run')} finished`, sweepId);
  return {
    text:
      finished < total
        ? `Incomplete: ${finished} of ${total} are among the imported runs, and finished.`
        : 'It is not known to have completed.',
  };
}

function querySteps(plan: PlanRecord): Remark[] {
  const broken = plan.reasons.find(({ verdict }) => verdict === 'invariant_failed');
  return broken && !isForeign(plan) ? [invariantStep(broken.shortest.id)] : [];
}

function failureSteps(plan: PlanRecord, context: ViewContext): Remark[] {
  if (isForeign(plan) || plan.shortest.length === 0) return [];
  const run =
    plan.reasons.find((it) => canShrink(it.verdict, context.faults?.[it.shortest.id]))?.shortest ??
    plan.shortest.find(({ verdict }) => verdict === 'invariant_failed');
  return [
    ...(run && !context.oneWay
      ? [{ text: 'Find the fewest inputs that still fail', words: shrinkWords(run.id) }]
      : []),
    {
      text: 'After a change, play the failures again',
      words: onItsGame(['retry', plan.id], context),
    },
  ];
}
