import type { ComponentChildren } from 'preact';
import type { ComparisonRecord, SideResult } from '../../../../formats/comparison-record.js';
import { isForeign, isImportedPlan } from '../../../../formats/imported.js';
import type { PlanRecord, Started } from '../../../../formats/plan-record.js';
import type { SweepRecord } from '../../../../formats/sweep-record.js';
import type { History } from '../../../../jobs/history/history.js';
import { singular, type Table } from '../../../../store/tables.js';
import { changeRange, optionsOf } from '../../../../views/comparison-wording.js';
import { count, decimal, optionWords, percent, wordValue } from '../../../../views/format-value.js';
import { type Address, link } from '../../address.js';
import { Badge, IntervalBar, outcomeOf } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import type { TableColumn } from '../../components/table.js';
import { DataTable } from '../../components/table.js';
import { localTime } from './result-head.js';

type Listed = Pick<Started, 'id' | 'game' | 'scenario' | 'startedAt'> & {
  imported?: { from: string };
};

interface ListProps {
  kind: Table;
  found: History;
  query: Address['query'];
}

export function List({ kind, found, query: { metric, plan } }: ListProps) {
  const oneGame = new Set(found[kind].map(({ game }) => game)).size === 1;
  /** `detail` goes under the scenario. */
  const table = <T extends Listed>(
    rows: T[],
    detail: (row: T) => string,
    own: (TableColumn<T> | false)[],
  ) => {
    const name = (row: T): ComponentChildren => (
      <>
        <span class="clipped">
          {playedName(row)}{' '}
          {(isForeign(row) || isImportedPlan(row)) && <span class="badge">imported</span>}{' '}
          {!oneGame && playedName(row) !== row.game && <span class="muted">{row.game}</span>}
        </span>
        <small class="clipped muted" title={detail(row)}>
          {detail(row)}
        </small>
      </>
    );
    const open = ({ id }: T) => (
      <a href={link(singular(kind), id)}>
        <code>{id}</code>
      </a>
    );
    return (
      <DataTable
        rows={rows}
        columns={[
          ['Id', open, 'tight'],
          ['Scenario', name, 'wide'],
          ...own,
          ['Started', ({ startedAt }) => localTime(startedAt), 'tight muted number'],
        ]}
      />
    );
  };
  const state: TableColumn<Started> = ['State', (it) => <State of={it} />, 'tight'];
  if (kind === 'plans') {
    return table(found.plans, (it) => distinctOptions(it, found.plans), [
      ['Succeeded', (plan) => `${plan.successes} of ${plan.finished}`, 'tight number'],
      ['Rate', ({ rate }) => rate !== null && percent(rate), 'number'],
      [
        '95% interval',
        ({ rate, interval }) => interval && <IntervalBar interval={interval} estimate={rate} />,
        'gauge',
      ],
      state,
    ]);
  }
  if (kind === 'comparisons') {
    return table(found.comparisons, sides, [
      ['Pairs', ({ method, pairs }) => (method === 'unpaired' ? method : pairs), 'number'],
      ['Points', changeRange, 'tight number'],
      [
        'Interval',
        ({ difference, interval }) =>
          difference !== null &&
          interval && <IntervalBar signed interval={interval} estimate={difference} />,
        'gauge',
      ],
      [
        'Verdict',
        (it) => (it.state === 'completed' ? <Badge {...outcomeOf(it)} /> : <State of={it} />),
        'tight',
      ],
    ]);
  }
  if (kind === 'sweeps') {
    const varied = ({ vary }: SweepRecord) => vary.map(({ option }) => option).join(' × ');
    return table(found.sweeps, varied, [
      [
        'Size',
        ({ cells, total }) => `${count(cells.length, 'cell')} of ${count(total, 'run')}`,
        'tight number',
      ],
      state,
    ]);
  }
  return table(found.runs, ({ reason }) => reason, [
    ['Seed', ({ seed }) => seed || 'none', 'number'],
    ['Verdict', ({ verdict }) => <Badge word={verdict} />],
    Boolean(metric) && [
      metric as string,
      ({ metrics }) => decimal((metrics[metric as string] ?? metrics[''])?.last as number),
      'number',
    ],
    ['Ticks', ({ ticks }) => ticks.toLocaleString('en'), 'number'],
    !plan && [
      'Part of',
      ({ planId }) =>
        planId && (
          <a href={link('plan', planId)}>
            <code>{planId}</code>
          </a>
        ),
      'tight',
    ],
  ]);
}

/** The line is clipped, so the options that set a plan apart from its peers come first. */
function distinctOptions(plan: PlanRecord, plans: PlanRecord[]): string {
  const peers = plans.filter(({ scenario }) => scenario === plan.scenario);
  const sharers = ([name, value]: [string, unknown]) =>
    peers.filter(({ options }) => wordValue(options[name]) === wordValue(value)).length;
  const options = Object.entries(plan.options).sort((a, b) => sharers(a) - sharers(b));
  return optionWords(Object.fromEntries(options));
}

function sides({ a, b }: ComparisonRecord): string {
  const words = (side: SideResult, other: SideResult) =>
    [side.label !== other.label && side.label, optionsOf(side, other, false)]
      .filter(Boolean)
      .join(' ') || side.label;
  return `${words(a, b)} → ${words(b, a)}`;
}

function State({ of: { state } }: { of: Started }) {
  const badge = <Badge word={state} />;
  if (state !== 'running') return badge;
  return (
    <a href={link('live')} title="See it live">
      {badge}
    </a>
  );
}
