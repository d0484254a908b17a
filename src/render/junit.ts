import { html as xml } from 'hono/html';
import type { ComparisonRecord } from '../formats/comparison-record.js';
import { isForeign } from '../formats/imported.js';
import type { PlanRecord, Started } from '../formats/plan-record.js';
import { isFault, type RunRecord } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import {
  describeFault,
  faultExamples,
  faultSentence,
  leadSentence,
  rateSentence,
} from '../views/comparison-wording.js';
import { count, optionWords, shorten } from '../views/format-value.js';
import { faultsIn } from './outline/outline.js';
import { type Commands, lines, printable } from './text.js';

export interface TestCase {
  /** GitLab shows only one of several cases that share a name. */
  name: string;
  durationMs?: number;
  /** A case that passed has no result. */
  result?: 'failure' | 'error' | 'skipped';
  type?: string;
  text: string;
}

export function* planCases(
  plan: PlanRecord,
  runs: Iterable<RunRecord>,
  command: Commands,
): Generator<TestCase> {
  const { state, finished, total } = plan;
  if (state !== 'completed') {
    // The runs that did finish may all have passed.
    const text = `The plan is ${state}: ${finished} of ${count(total, 'run')} finished.`;
    yield { name: 'the plan completed', result: 'error', type: state, text };
  }
  for (const { expression, actual, passed } of plan.gates ?? []) {
    const unfinished = state === 'completed' ? '' : `, and the plan is ${state}`;
    const text = `${expression}: the value is ${actual ?? 'missing'}${unfinished}`;
    const result = passed ? undefined : 'failure';
    yield { name: `gate ${expression}`, result, type: 'gate', text };
  }
  for (const { id, seed, verdict, reason, ticks, fault, build, durationMs } of runs) {
    // Imported runs may share a seed.
    const name = build ? `seed ${seed}` : `run ${id}`;
    if (verdict === 'success') {
      yield { name, durationMs, text: '' };
      continue;
    }
    const text = lines(
      reason ? `${verdict}: ${reason}` : verdict,
      `After ${count(ticks, 'tick')}${fault?.site ? `, at ${fault.site}` : ''}`,
      command(build ? 'replay' : 'show', id),
    );
    const result = verdict === 'aborted' ? 'skipped' : isFault(verdict) ? 'error' : 'failure';
    yield { name, durationMs, result, type: verdict, text };
  }
}

export function comparisonCases(comparison: ComparisonRecord, command: Commands): TestCase[] {
  const { verdict, state, untestable, durationMs, b } = comparison;
  const checked = state === 'completed' && !untestable;
  const result = verdict === 'worse' ? 'failure' : checked ? undefined : 'skipped';
  const text = lines(leadSentence(comparison), rateSentence(comparison));
  const name = 'B is not worse than A';
  const notWorse: TestCase = { name, durationMs, result, type: verdict, text };
  const faulted = faultSentence(comparison);
  if (!faulted) return [notWorse];
  const examples = faultExamples(comparison).examples.map((fault) =>
    lines(describeFault(fault), command(isForeign(b) ? 'show' : 'replay', fault.run)),
  );
  return [
    notWorse,
    { name: 'B has no fault', result: 'error', type: 'fault', text: lines(faulted, ...examples) },
  ];
}

/** A low rate is what a sweep is there to find, so only a fault fails a cell. */
export function sweepCases({ cells, total }: SweepRecord): TestCase[] {
  return cells.map((cell) => {
    const faults = faultsIn(cell);
    return {
      name: optionWords(cell.values),
      result: faults > 0 ? 'error' : cell.finished < total ? 'skipped' : undefined,
      type: 'fault',
      text: `${cell.successes} of ${count(cell.finished, 'run')} succeeded, with ${count(faults, 'fault')}, in plan ${cell.planId}`,
    };
  });
}

/** The totals come first, so `own` is read twice. */
export function* drawJunit(entry: Started, own: () => Iterable<TestCase>): Generator<string> {
  const cases = function* (): Generator<TestCase> {
    for (const { code, message } of entry.warnings) {
      if (code === 'missing_records')
        yield { name: 'every run is in the log', result: 'error', type: code, text: message };
    }
    yield* own();
  };
  const totals = { tests: 0, failure: 0, error: 0, skipped: 0 };
  for (const { result } of cases()) {
    totals.tests++;
    if (result) totals[result]++;
  }
  const suite = allowed(`${entry.game}.${entry.scenario}`);
  const sums = xml`tests="${totals.tests}" failures="${totals.failure}" errors="${totals.error}" time="${seconds(entry.durationMs)}"`;
  yield String(xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="runback" ${sums}>
  <testsuite name="${suite}" ${sums} skipped="${totals.skipped}" timestamp="${allowed(entry.startedAt.slice(0, 19))}">
    <properties>
      <property name="id" value="${allowed(entry.id)}"/>
      <property name="state" value="${allowed(entry.state)}"/>
    </properties>
`);
  for (const it of cases()) {
    yield `    ${xml`<testcase classname="${suite}" name="${allowed(it.name)}" time="${seconds(it.durationMs)}">${drawResult(it)}</testcase>`}\n`;
  }
  yield '  </testsuite>\n</testsuites>\n';
}

function drawResult({ result, type = '', text }: TestCase) {
  const message = allowed(shorten(text, 300));
  if (result === 'skipped') return xml`<skipped message="${message}"/>`;
  if (result) {
    return xml`<${result} type="${allowed(type)}" message="${message}">${allowed(text)}</${result}>`;
  }
  // Jenkins and GitLab take [[ATTACHMENT|path]] in a case's output for a file to show.
  return text && xml`<system-out>${allowed(text).replaceAll('[[', '[ [')}</system-out>`;
}

const seconds = (ms = 0) => (ms / 1000).toFixed(3);

/** XML has no way to write some characters, not even as references. */
const allowed = (text: string) => printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
