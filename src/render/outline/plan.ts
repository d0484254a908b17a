import { isImportedPlan } from '../../formats/imported.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import type { Distribution } from '../../jobs/history/distribution.js';
import { count, decimal, optionWords, percent, shorten, span } from '../../views/format-value.js';
import { describeSeeds, seedRange } from '../../views/seed-wording.js';
import { analyzeCommand } from '../scan-text.js';
import type { Commands } from '../text.js';
import {
  cautionsOf,
  code,
  factsOf,
  faultsIn,
  type OutlineCell,
  type ReportOutline,
  type Section,
  type Tone,
  tag,
  verdictTag,
  verdictTone,
  withContent,
} from './outline.js';

export function outlinePlan(
  plan: PlanRecord,
  distributions: Map<string, Distribution>,
  command: Commands,
): ReportOutline {
  const { rate, interval, successes, finished } = plan;
  const range = interval ? ` (95% interval ${span(interval)})` : '';
  return {
    title: `${plan.game} ${plan.scenario}`,
    status: status(plan),
    lead:
      rate === null
        ? 'No run has finished.'
        : `${successes} of ${count(finished, 'run')} succeeded: ${percent(rate)}${range}.`,
    cautions: cautionsOf(plan, `${finished} of ${count(plan.total, 'run')} finished`),
    gauge:
      rate !== null && interval
        ? { value: rate, interval, caption: 'The success rate, and its 95% interval.' }
        : undefined,
    sections: withContent([
      gates(plan),
      verdicts(plan),
      funnel(plan),
      reasons(plan, command),
      metrics(plan, distributions),
      ...findings(plan, command),
    ]),
    facts: factsOf('Plan', plan, {
      // An imported plan has no build, and its seeds are not in a row.
      Seeds: isImportedPlan(plan) ? describeSeeds(plan) : seedRange(plan, plan.total),
      Build: plan.build,
      Options: optionWords(plan.options),
      Findings: plan.scan?.findings.length === 0 && `none in ${count(finished, 'run')}`,
    }),
  };
}

function status(plan: PlanRecord): ReportOutline['status'] {
  const { gates = [], state } = plan;
  const missed = gates.filter(({ passed }) => !passed).length;
  const faults = faultsIn(plan);
  const problems = [
    ...(missed > 0 ? [`${count(missed, 'gate')} missed`] : []),
    ...(faults > 0 ? [count(faults, 'fault')] : []),
  ];
  if (problems.length > 0) return { text: problems.join(', '), tone: 'bad' };
  if (state !== 'completed') return { text: state, tone: 'warn' };
  if (gates.length > 0) return { text: `${count(gates.length, 'gate')} passed`, tone: 'good' };
  return { text: state, tone: 'plain' };
}

function gates({ gates = [] }: PlanRecord): Section {
  const rows = gates.map(({ expression, actual, passed }) => [
    code(expression),
    // The value has more digits than elsewhere, or a narrow miss would read as its threshold.
    actual === null ? 'no value' : String(Number(actual.toPrecision(8))),
    passed ? tag('passed', 'good') : tag('missed', 'bad'),
  ]);
  const head = ['Gate', 'Actual', 'Result'];
  return { title: 'Gates', open: true, table: { head, right: [1], rows } };
}

function shareEntries(runs: number, of: number, tone: Tone): OutlineCell[] {
  const share = of === 0 ? 0 : runs / of;
  return [String(runs), percent(share), { kind: 'bar', share, tone }];
}

function verdicts(plan: PlanRecord): Section {
  const counts = Object.entries(plan.verdicts).sort(([, a], [, b]) => b - a);
  const total = counts.reduce((sum, [, runs]) => sum + runs, 0);
  const rows = counts.map(([verdict, runs]) => [
    verdictTag(verdict),
    ...shareEntries(runs, total, verdictTone(verdict)),
  ]);
  const head = ['Verdict', 'Runs', 'Share', ''];
  return { title: 'Verdicts', open: true, table: { head, right: [1, 2], rows } };
}

function funnel({ funnel, finished }: PlanRecord): Section {
  const rows = funnel.map(({ name, reached }) => [
    name,
    ...shareEntries(reached, finished, 'plain'),
  ]);
  const head = ['Milestone', 'Runs', 'Share', ''];
  return { title: 'Milestones reached', table: { head, right: [1, 2], rows } };
}

function reasons(plan: PlanRecord, command: Commands): Section {
  const rows = plan.reasons.map(({ count: runs, verdict, reason, site, shortest }) => [
    String(runs),
    verdictTag(verdict),
    (shorten(reason, 300) || '(no reason given)') + (site ? ` at ${site}` : ''),
    code(command(plan.build ? 'replay' : 'show', shortest.id)),
  ]);
  const others = plan.reasons.reduce((rest, it) => rest - it.count, plan.finished - plan.successes);
  const notes = [
    plan.reasons.some(({ reason }) => /\bN\b/.test(reason)) && 'N stands for any number.',
    others > 0 && `${count(others, 'more run')} failed for other reasons.`,
  ];
  return {
    title: 'Failure reasons',
    note: notes.filter(Boolean).join(' '),
    table: { head: ['Runs', 'Verdict', 'Reason', 'Shortest run'], right: [0], rows },
  };
}

function metrics(plan: PlanRecord, distributions: Map<string, Distribution>): Section {
  const rows = Object.entries(plan.metrics).map(([name, { mean, min, max }]): OutlineCell[] => {
    const distribution = distributions.get(name);
    const chart: OutlineCell = distribution ? { kind: 'histogram', distribution } : '';
    return [name, decimal(mean), decimal(min), decimal(max), chart];
  });
  return {
    title: 'Metrics at the end of a run',
    table: { head: ['Metric', 'Mean', 'Min', 'Max', 'Runs, min to max'], right: [1, 2, 3], rows },
  };
}

function findings({ scan, finished }: PlanRecord, command: Commands): Section[] {
  if (!scan) return [];
  const open = analyzeCommand(command, scan.changed);
  const rows = scan.findings.map(({ kind, task, runs, example }) => [
    String(runs),
    tag(kind, 'warn'),
    task ?? '(no task)',
    code(open(example.id, example.tick)),
  ]);
  const note = `In ${scan.withFindings} of ${count(finished, 'run')}.`;
  const head = ['Runs', 'Kind', 'Task', 'Example'];
  return [{ title: 'Findings', note, table: { head, right: [0], rows } }];
}
