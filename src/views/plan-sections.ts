import type { FailureGroup, MetricSummary, PlanRecord } from '../formats/plan-record.js';
import type { Distribution } from '../jobs/history/distribution.js';
import { NONE, OTHER_REASONS } from '../store/traits.js';
import {
  type ColumnOf,
  EXTRA,
  FIGURE,
  muted,
  openRun,
  runsOf,
  tableOf,
  tag,
  verdictTag,
} from './cells.js';
import { count, decimal, percent, shorten } from './format-value.js';
import { gateStatus, gateValue, ONLY_COMPLETED } from './gate-wording.js';
import type { Bin, Charts, Link, Part, Section } from './result-view.js';
import { analyzeWords } from './run-commands.js';
import { seedName } from './seed-wording.js';
import { type Tone, verdictTone } from './status.js';

const FIRST_REASONS = 12;

export function gates(plan: PlanRecord): Section {
  return {
    title: 'Gates',
    weight: 'decisive',
    note: plan.state === 'completed' ? undefined : ONLY_COMPLETED,
    table: tableOf(plan.gates ?? [], [
      ['Result', (gate) => ({ kind: 'tag', ...gateStatus(gate, plan) })],
      ['Gate', ({ expression }) => expression],
      ['Value', (gate) => gateValue(gate, plan)],
    ]),
  };
}

/** A row with no tone is in none of the shares. */
type Counted = { runs: number; link: Link; tone?: Tone };
type Share = ColumnOf<Counted>;

/** Every share is of the finished runs, as the success rate is. */
function shareColumns({ finished }: PlanRecord, style = {}): [Share, Share, Share] {
  return [
    ['Runs', ({ runs, link }) => ({ kind: 'count', text: String(runs), link }), FIGURE],
    ['Share', ({ runs, tone }) => (tone ? percent(runs / finished) : ''), { ...FIGURE, ...style }],
    ['', ({ runs, tone }) => (tone ? { kind: 'bar', share: runs / finished, tone } : ''), style],
  ];
}

export function verdicts(plan: PlanRecord): Section {
  const rows = Object.entries(plan.verdicts)
    .sort(([, a], [, b]) => b - a)
    .map(([verdict, runs]) => ({
      verdict,
      runs,
      link: runsOf(plan.id, { verdict }),
      tone: verdict === 'aborted' ? undefined : verdictTone(verdict),
    }));
  return {
    title: 'Verdicts',
    weight: 'main',
    note: plan.verdicts.aborted
      ? 'An aborted run did not finish, so it is in no share.'
      : undefined,
    link: { ...runsOf(plan.id), label: 'All its runs' },
    table: tableOf(rows, [
      ['Verdict', ({ verdict }) => verdictTag(verdict)],
      ...shareColumns(plan),
    ]),
  };
}

export function funnel(plan: PlanRecord): Section | undefined {
  if (plan.finished === 0) return undefined;
  const rows = plan.funnel.map(({ name, reached: runs }) => {
    const link = runsOf(plan.id, { milestone: name || NONE });
    return { name, runs, link, tone: 'plain' as const };
  });
  return {
    title: 'Milestones reached',
    table: tableOf(rows, [['Milestone', ({ name }) => name], ...shareColumns(plan)]),
  };
}

export function reasons(plan: PlanRecord): Section {
  const groups = plan.reasons.filter(({ reason }) => reason !== OTHER_REASONS);
  const others = groups.reduce((rest, it) => rest - it.count, plan.finished - plan.successes);
  const linkOf = ({ verdict, reason, site }: FailureGroup) => {
    // A group with no site filters on that only if other runs could have one.
    const split = others > 0 || groups.some((it) => it.reason === reason && it.site);
    const where = site ?? (split ? NONE : undefined);
    return runsOf(plan.id, { verdict, reason: reason || NONE, site: where });
  };
  const notes = [
    groups.some(({ reason }) => /\bN\b/.test(reason)) && 'N stands for any number.',
    others > 0 && `${count(others, 'more run')} failed for other reasons.`,
  ];
  const rows = groups.map((it) => ({
    ...it,
    runs: it.count,
    link: linkOf(it),
    tone: verdictTone(it.verdict),
  }));
  const [runs, ...share] = shareColumns(plan, EXTRA);
  const table = tableOf(rows, [
    runs,
    ['Verdict', ({ verdict }) => verdictTag(verdict)],
    [
      'Reason',
      ({ reason, site }) => [
        shorten(reason, 300) || muted('(no reason given)'),
        site === null ? '' : { kind: 'aside', text: `at ${site}` },
      ],
    ],
    ...share,
    ['Shortest', (group) => muted(seedName(group.shortest.seed))],
    ['', (group) => openRun(plan, group.shortest.id), EXTRA],
  ]);
  return {
    title: 'Failure reasons',
    note: notes.filter(Boolean).join(' '),
    table: { ...table, first: FIRST_REASONS },
  };
}

export function shortest(plan: PlanRecord): Section {
  return {
    title: 'Shortest failure of each kind',
    table: tableOf(plan.shortest, [
      ['Verdict', ({ verdict }) => verdictTag(verdict)],
      ['Seed', ({ seed }) => seedName(seed)],
      ['Length', ({ ticks }) => count(ticks, 'tick')],
      ['', ({ id }) => openRun(plan, id)],
    ]),
  };
}

export function findings(plan: PlanRecord): Section | undefined {
  const { id, scan, finished, warnings } = plan;
  if (!scan || finished === 0) return undefined;
  if (scan.findings.length === 0) {
    const partial = scan.cutShort || warnings.some(({ code }) => code === 'short_runs');
    const unseen = partial ? ', as far as the scan could look' : '';
    return {
      title: 'Findings',
      weight: 'main',
      note: `None in ${count(finished, 'run')}${unseen}.`,
    };
  }
  const rows = scan.findings.map((group) => {
    const link = runsOf(id, { finding: group.kind, task: group.task || NONE });
    return { ...group, link, tone: 'warn' as const };
  });
  return {
    title: `Findings, in ${scan.withFindings} of ${count(finished, 'run')}`,
    table: tableOf(rows, [
      ['Kind', ({ kind }) => tag(kind, 'warn')],
      ['Task', ({ task }) => shorten(task ?? '(no task)', 60)],
      ...shareColumns(plan, EXTRA),
      [
        'Example',
        ({ example }) => muted(`${count(example.agents, 'agent')} in seed ${example.seed}`),
      ],
      [
        '',
        ({ example: { id: run, tick } }) => ({
          kind: 'command',
          words: analyzeWords(run, tick, scan.changed),
          link: { page: 'run', id: run, query: { tick }, label: 'Open the run' },
        }),
      ],
    ]),
  };
}

export function metrics(plan: PlanRecord, { distributions = {} }: Charts): Section {
  const rows = Object.entries(plan.metrics).map(([name, metric]) => ({ name, ...metric }));
  const extreme = (head: string, end: 'min' | 'max'): ColumnOf<MetricSummary>[] => [
    [head, (metric) => decimal(metric[end]), FIGURE],
    ['', (metric) => muted(seedName(metric[`${end}Seed`]))],
  ];
  return {
    title: 'Metrics at the end of a run',
    table: tableOf(rows, [
      [
        'Metric',
        ({ name, runs }) =>
          runs < plan.finished
            ? [name, muted(`(a finite value in ${runs} of ${count(plan.finished, 'run')})`)]
            : name,
      ],
      ['Mean', ({ mean }) => decimal(mean), FIGURE],
      ...extreme('Min', 'min'),
      ...extreme('Max', 'max'),
      [
        'Runs, min to max',
        ({ name }) =>
          Object.hasOwn(distributions, name)
            ? histogram(plan.id, name, distributions[name] as Distribution)
            : '',
      ],
    ]),
  };
}

function histogram(plan: string, name: string, { edges, counts, whole }: Distribution): Part {
  const tallest = Math.max(...counts);
  const bins = counts.map((runs, index): Bin => {
    const [min, end] = edges.slice(index) as [number, number];
    const max = whole ? end - 1 : end;
    const bounds = !whole && index < counts.length - 1 ? { min, below: end } : { min, max };
    const values = min === max ? decimal(min) : `${decimal(min)} to ${decimal(max)}`;
    return {
      height: runs / tallest,
      label: `${values}: ${count(runs, 'run')}`,
      link: runsOf(plan, { metric: name || NONE, ...bounds }),
    };
  });
  return { kind: 'histogram', name, bins };
}
