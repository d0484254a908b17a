import type { ComparisonRecord } from '../formats/comparison-record.js';
import { isNumeric, measureOf } from '../formats/measure.js';
import { withContent } from './cells.js';
import {
  changedSentence,
  changedStep,
  claimSentence,
  measureSection,
} from './comparison-measure.js';
import {
  faults,
  flips,
  metrics,
  milestones,
  scenarios,
  sides,
  trace,
  verdicts,
} from './comparison-sections.js';
import {
  changeFormat,
  changeRange,
  confidence,
  leadSentence,
  marginSentence,
  methodSentence,
  optionsOf,
  rateSentence,
  runsPhrase,
  toleranceOf,
} from './comparison-wording.js';
import { comparisonCost, costAlarms } from './cost-sections.js';
import { findingChanges } from './finding-changes.js';
import { count, duration } from './format-value.js';
import { endlessAdvice, figureName } from './measure-wording.js';
import { comparisonWords } from './repeat-command.js';
import { frameOf, onItsGame, progressOf, repeatStep, type ViewContext } from './result-frame.js';
import type { Gauge, Remark, ResultView } from './result-view.js';
import { seedRange } from './seed-wording.js';
import { comparisonSymptoms } from './symptom-sections.js';

export function describeComparison(comparison: ComparisonRecord): string {
  const { id, game, scenario, seed, sample, method } = comparison;
  const first = sample === undefined ? `from seed ${seed}` : `on --sample ${sample}`;
  const seeds = method === 'unpaired' || method === 'identical' ? '' : `, ${first}`;
  return `Comparison ${id}: ${game} ${scenario}${seeds}`;
}

export function comparisonView(comparison: ComparisonRecord, context: ViewContext): ResultView {
  const { a, b, method, pairs } = comparison;
  const identical = method === 'identical';
  const counted = a.finished > 0 && b.finished > 0 && !identical;
  const details = identical
    ? [`A is ${a.label}, and B is ${b.label}.`]
    : [
        rateSentence(comparison),
        counted ? methodSentence(comparison) : '',
        claimSentence(comparison),
        changedSentence(comparison),
      ];
  return {
    ...frameOf('Comparison', comparison, context, {
      Seeds: a.planId === undefined && pairs > 0 && seedRange(comparison, pairs),
      Runs: runsPhrase(comparison),
      Builds: a.build && b.build && `A ${a.build}, B ${b.build}`,
      'Shared options': optionsOf(b, a, true),
    }),
    headline: leadSentence(comparison),
    details: [...details.filter(Boolean), ...costAlarms(a.cost, 'A'), ...costAlarms(b.cost, 'B')],
    progress: comparisonProgress(comparison),
    about: describeComparison(comparison) + cost(comparison),
    gauge: gauge(comparison),
    sections: withContent([
      faults(comparison),
      measureSection(comparison),
      counted && sides(comparison),
      findingChanges(comparison),
      context.set && scenarios(context.set.comparisons),
      trace(comparison, context),
      flips(comparison, 'fixed'),
      flips(comparison, 'broke'),
      counted && verdicts(comparison),
      counted && milestones(comparison),
      comparisonSymptoms(comparison),
      metrics(comparison),
      comparisonCost(comparison),
    ]),
    steps: [
      ...nextSteps(comparison, context),
      ...changedStep(comparison),
      ...(identical ? [] : repeatStep(comparison, context)),
    ],
  };
}

function comparisonProgress(comparison: ComparisonRecord): Remark | undefined {
  const { pairs, total } = comparison;
  return progressOf(comparison, `${pairs} of ${count(total, 'pair')} counted`);
}

function cost({ played, reused, durationMs, asked }: ComparisonRecord): string {
  if (!asked || played + reused === 0) return '';
  const took = durationMs > 0 ? ` in ${duration(durationMs)}` : '';
  return `, ${count(played, 'run')} played${took}${reused > 0 ? `, ${reused} reused` : ''}`;
}

function gauge(comparison: ComparisonRecord): Gauge | undefined {
  const { difference: value, interval, method, alpha } = comparison;
  if (value === null || interval === null || method === 'identical') return undefined;
  const measure = measureOf(comparison);
  const [format, unit] = changeFormat(measure);
  const caption = `B's ${figureName(measure)} minus A's,${unit && ` in${unit},`} and its ${confidence(alpha)} interval. ${marginSentence(comparison)}`;
  return {
    value,
    interval,
    margin: toleranceOf(comparison),
    numeric: isNumeric(measure),
    text: format(value),
    range: changeRange(comparison),
    caption,
  };
}

/** Says what to do about a completed comparison that decided nothing. */
export function nextSteps(comparison: ComparisonRecord, context: ViewContext): Remark[] {
  const { id, verdict, state, method, morePairs, pairs, asked, untestable } = comparison;
  const say = (text: string) => [{ text }];
  if (method === 'identical') {
    return say(
      untestable
        ? 'To compare those, install and build the revision in a folder of its own, and give its adapter to --base-game.'
        : 'Edit the game, or choose another A: --base REV, --base-game FILE or base.OPTION=VALUE.',
    );
  }
  if (verdict !== 'inconclusive' || state !== 'completed') return [];
  if (untestable === 'no_success')
    return [
      ...endlessAdvice([comparison.a, comparison.b]),
      ...say(
        'Compare on a scenario or options in which some runs succeed, or judge something else with --by.',
      ),
    ];
  if (untestable === 'no_value' && comparison.measure?.kind === 'finding')
    return say(
      'If the runs are short, give a shorter --window. Some kinds also need `terrain`, or `work` in the agents.',
    );
  if (untestable) return [];
  const caution = 'This does not mean that there is no difference.';
  if (method === 'unpaired')
    return say(`${caution} Plans with more runs, best on the same seeds, can tell more.`);
  const trend = `${caution} If pairs keep falling this way,`;
  if (morePairs === null)
    return say(`${trend} a million more would not decide. A wider --margin may.`);
  const estimate = { text: `${trend} it takes about ${morePairs} more.` };
  if (!asked) return [estimate];
  // The estimate is a middling case, and a sequential test spends no more than it needs.
  const total = `total=${pairs + 2 * morePairs}`;
  return [
    estimate,
    method === 'sequential'
      ? { text: 'Go on', words: ['plan', 'resume', id, total] }
      : {
          text: 'A fixed-size test allows one look, so use fresh seeds',
          words: onItsGame(comparisonWords(comparison, [total]), context),
        },
  ];
}
