// A table for each kind of result.
import type { ComponentChildren } from 'preact';
import type { History } from '../../../../plans/history.js';
import { pointsRange } from '../../../../report/comparison-words.js';
import { count, decimal, optionWords, percent } from '../../../../report/spell.js';
import type { Started } from '../../../../store/plan-record.js';
import { singular, type Table } from '../../../../store/tables.js';
import { link } from '../../address.js';
import { Badge, IntervalBar } from '../../parts/marks.js';
import { Clipped, type Column, Columns, localTime } from './pieces.js';

type Listed = Pick<Started, 'id' | 'game' | 'scenario' | 'startedAt'> & { imported?: object };

interface ListProps {
  kind: Table;
  found: History;
  /** Gets a column among the runs'. */
  metric: string | undefined;
}

export function List({ kind, found, metric }: ListProps) {
  const oneGame = new Set(found[kind].map(({ game }) => game)).size === 1;
  const table = <T extends Listed>(rows: T[], own: (Column<T> | false)[]) => {
    const name = ({ game, scenario, imported }: T): ComponentChildren => (
      <>
        {!oneGame && <span class="muted">{game} </span>}
        {scenario} {imported && <span class="badge">imported</span>}
      </>
    );
    const open = ({ id }: T) => (
      <a href={link(singular(kind), id)}>
        <code>{id}</code>
      </a>
    );
    return (
      <Columns
        rows={rows}
        columns={[
          ['Id', open, 'tight'],
          ['Scenario', name, 'name'],
          ...own,
          ['Started', ({ startedAt }) => localTime(startedAt), 'tight muted number'],
        ]}
      />
    );
  };
  const state: Column<Started> = ['State', (it) => <State of={it} />, 'tight'];
  if (kind === 'plans') {
    return table(found.plans, [
      ['Options', ({ options }) => <Clipped text={optionWords(options)} />, 'wide muted'],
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
    return table(found.comparisons, [
      ['A and B', ({ a, b }) => <Clipped text={`${a.label} → ${b.label}`} />, 'wide muted'],
      ['Pairs', ({ method, pairs }) => (method === 'unpaired' ? method : pairs), 'number'],
      ['Points', (it) => it.difference !== null && pointsRange(it.interval), 'tight number'],
      [
        'Interval',
        ({ difference, interval }) =>
          difference !== null && <IntervalBar signed interval={interval} estimate={difference} />,
        'gauge',
      ],
      [
        'Verdict',
        (it) => (it.state === 'completed' ? <Badge word={it.verdict} /> : <State of={it} />),
        'tight',
      ],
    ]);
  }
  if (kind === 'sweeps') {
    return table(found.sweeps, [
      [
        'Varied',
        ({ vary }) => <Clipped text={vary.map(({ option }) => option).join(' × ')} />,
        'wide',
      ],
      [
        'Size',
        ({ cells, total }) => `${count(cells.length, 'cell')} of ${count(total, 'run')}`,
        'tight number',
      ],
      state,
    ]);
  }
  return table(found.runs, [
    ['Seed', ({ seed }) => seed || 'none', 'number'],
    ['Verdict', ({ verdict }) => <Badge word={verdict} />],
    ['Reason', ({ reason }) => <Clipped text={reason} />, 'wide muted'],
    Boolean(metric) && [
      metric as string,
      ({ metrics }) => decimal(metrics[metric as string]?.last as number),
      'number',
    ],
    ['Ticks', ({ ticks }) => ticks.toLocaleString('en'), 'number'],
    [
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

function State({ of: { state } }: { of: Started }) {
  const badge = <Badge word={state} />;
  return state === 'running' ? (
    <a href={link('live')} title="See it live">
      {badge}
    </a>
  ) : (
    badge
  );
}
