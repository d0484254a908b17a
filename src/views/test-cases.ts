// A CI server shows a result as test cases.

import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import { isForeign } from '../formats/imported.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { isFault, type RunRecord } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import {
  describeFault,
  faultExamples,
  faultSentence,
  leadSentence,
  rateSentence,
} from './comparison-wording.js';
import { costAlarms } from './cost-sections.js';
import {
  describeFoundFault,
  describeSize,
  explorationLead,
  reachSentences,
  whyUnconfirmed,
} from './exploration-wording.js';
import { count, optionWords } from './format-value.js';
import { gateStatus, gateValue, ONLY_COMPLETED } from './gate-wording.js';
import { planProgress } from './plan-view.js';
import type { Remark } from './result-view.js';
import { faultsIn, type Result } from './status.js';
import { cellTags } from './sweep-view.js';
import { describeSymptom, runsByKind, symptomTick } from './symptom-wording.js';

export interface TestCase {
  /** GitLab shows only one of several cases that share a name. */
  name: string;
  durationMs?: number;
  /** A case that passed has no result. */
  result?: 'failure' | 'error' | 'skipped';
  type?: string;
  lines: (string | Remark)[];
}

/** Only a plan's cases read `runs`. */
export function* testCases(result: Result, runs: () => Iterable<RunRecord>): Generator<TestCase> {
  for (const { code, message } of result.warnings) {
    if (code === 'missing_records')
      yield { name: 'every run is in the log', result: 'error', type: code, lines: [message] };
  }
  if ('furthest' in result) yield* explorationCases(result);
  else if ('cells' in result) yield* sweepCases(result);
  else yield* 'method' in result ? comparisonCases(result) : planCases(result, runs());
}

const toSeeWhy = (of: Parameters<typeof isForeign>[0], id: string): Remark => ({
  text: 'To see why',
  words: [isForeign(of) ? 'show' : 'replay', id],
});

function* planCases(plan: PlanRecord, runs: Iterable<RunRecord>): Generator<TestCase> {
  const progress = planProgress(plan);
  // The runs that did finish may all have passed.
  if (progress)
    yield { name: 'the plan completed', result: 'error', type: plan.state, lines: [progress] };
  for (const gate of plan.gates ?? []) {
    const { expression, passed } = gate;
    const said = `${gateStatus(gate, plan).text} ${expression} ${gateValue(gate, plan)}`;
    const result = passed ? undefined : 'failure';
    const lines = [said, progress ? ONLY_COMPLETED : ''];
    yield { name: `gate ${expression}`, result, type: 'gate', lines };
  }
  for (const run of runs) {
    const { id, seed, verdict, reason, ticks, fault, build, durationMs } = run;
    // Imported runs may share a seed.
    const name = build ? `seed ${seed}` : `run ${id}`;
    const symptoms = (run.symptoms ?? []).map(
      (it) => `Symptom ${it.kind}, ${symptomTick(it)}: ${describeSymptom(it)}`,
    );
    if (verdict === 'success') {
      const lines =
        symptoms.length > 0 ? [...symptoms, { text: 'To see more', words: ['show', id] }] : [];
      yield { name, durationMs, lines };
      continue;
    }
    const lines = [
      reason ? `${verdict}: ${reason}` : verdict,
      `After ${count(ticks, 'tick')}${fault?.site ? `, at ${fault.site}` : ''}`,
      ...symptoms,
      toSeeWhy(run, id),
    ];
    const result = verdict === 'aborted' ? 'skipped' : isFault(verdict) ? 'error' : 'failure';
    yield { name, durationMs, result, type: verdict, lines };
  }
}

function* comparisonCases(comparison: ComparisonRecord): Generator<TestCase> {
  const { verdict, state, untestable, durationMs, b } = comparison;
  const checked = state === 'completed' && !untestable;
  const result = verdict === 'worse' ? 'failure' : checked ? undefined : 'skipped';
  const lines = [leadSentence(comparison), rateSentence(comparison)];
  for (const [name, side] of Object.entries({ A: comparison.a, B: b })) {
    lines.push(
      ...runsByKind(side.symptomRuns).map((text) => `${name}: ${text}.`),
      ...costAlarms(side.cost, name),
    );
  }
  yield { name: 'B is not worse than A', durationMs, result, type: verdict, lines };
  if (comparison.require) {
    const met = verdict === comparison.require;
    yield { name: 'B is better than A', result: met ? undefined : 'failure', type: verdict, lines };
  }
  const faulted = faultSentence(comparison);
  if (!faulted) return;
  const examples = faultExamples({
    ...comparison,
    regressions: comparison.regressions?.filter(({ kind }) => isFault(kind)),
  }).examples.flatMap((fault) => [describeFault(fault), toSeeWhy(b, fault.run)]);
  yield { name: 'B has no fault', result: 'error', type: 'fault', lines: [faulted, ...examples] };
}

/** A low rate is what a sweep is there to find, so only a fault fails a cell. */
function sweepCases(sweep: SweepRecord): TestCase[] {
  return sweep.cells.map((cell) => {
    const { values, successes, finished, planId } = cell;
    const said = [
      `${successes} of ${count(finished, 'run')} succeeded in plan ${planId}`,
      ...cellTags(cell, sweep).map(({ text }) => text),
    ];
    return {
      name: optionWords(values),
      result: faultsIn(cell) > 0 ? 'error' : finished < sweep.total ? 'skipped' : undefined,
      type: 'fault',
      lines: [said.join(', ')],
    };
  });
}

/** As for the exit code, only a confirmed fault fails a search that completed. */
function* explorationCases(record: ExplorationRecord): Generator<TestCase> {
  const { state, durationMs, faults, symptoms, unconfirmed } = record;
  yield {
    name: 'the search completed',
    durationMs,
    result: state === 'completed' ? undefined : 'error',
    type: state,
    lines: [explorationLead(record), ...reachSentences(record)],
  };
  for (const fault of faults) {
    const said = `${describeFoundFault(fault)}${fault.site ? `, at ${fault.site}` : ''}`;
    const lines = [
      said,
      `Seed ${fault.seed}, ${describeSize(fault)}`,
      fault.file ?? '',
      toSeeWhy({}, fault.run),
    ];
    yield { name: `fault: ${said}`, result: 'error', type: fault.verdict, lines };
  }
  for (const it of symptoms)
    yield {
      name: `symptom: ${describeSymptom(it)}`,
      lines: [{ text: 'To see more', words: ['show', it.run] }],
    };
  for (const it of unconfirmed)
    yield {
      name: `unconfirmed ${it.kind}: ${it.message}`,
      result: 'skipped',
      lines: [whyUnconfirmed([it])],
    };
}
