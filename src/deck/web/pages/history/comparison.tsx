import { useState } from 'preact/hooks';
import type { ComparisonRecord, Flip, SideResult } from '../../../../formats/comparison-record.js';
import { VERDICTS } from '../../../../formats/run-record.js';
import {
  faultExamples,
  leadSentence,
  methodSentence,
  optionsOf,
  points,
  pValue,
  rateSentence,
  runsPhrase,
  signed,
} from '../../../../views/comparison-wording.js';
import { count, decimal, percent, span } from '../../../../views/format-value.js';
import { seedRange } from '../../../../views/seed-wording.js';
import { link } from '../../address.js';
import { Badge, IntervalBar, Meter, outcomeOf, toneOf } from '../../components/indicators.js';
import { Card } from '../../components/layout.js';
import type { TableColumn } from '../../components/table.js';
import { DataTable } from '../../components/table.js';
import { runsOf } from './bars.js';
import { Facts, ResultHead } from './result-head.js';
import { Trace } from './trace.js';

const FIRST_FLIPS = 10;

type ComparisonProps = { comparison: ComparisonRecord };

export function Comparison({ comparison }: ComparisonProps) {
  const { a, b, pairs, method, morePairs } = comparison;
  const outcome = outcomeOf(comparison);
  const paired = pairs > 0 && (method === 'sequential' || method === 'paired');
  const milestones = [...new Set([...b.funnel, ...a.funnel].map(({ name }) => name))];
  const verdicts = VERDICTS.filter((name) => a.verdicts[name] || b.verdicts[name]);
  return (
    <>
      <ResultHead
        of={comparison}
        kind="comparison"
        outcome={outcome}
        progress={`${pairs} of ${count(comparison.total, 'pair')} counted`}
      />
      <div class={`notice conclusion ${outcome.tone}`}>
        <h2>{leadSentence(comparison)}</h2>
        <p>
          {rateSentence(comparison)} {comparison.difference !== null && methodSentence(comparison)}
          {morePairs !== null && ` About ${count(morePairs, 'more pair')} should decide it.`}
        </p>
      </div>
      <Faults comparison={comparison} />
      <Sides comparison={comparison} />
      {paired && comparison.interval && <Trace comparison={comparison} />}
      {paired && (
        <div class="columns">
          <Flips did="broke" total={comparison.losses} comparison={comparison} />
          <Flips did="fixed" total={comparison.wins} comparison={comparison} />
        </div>
      )}
      <Shares
        title="Verdicts"
        comparison={comparison}
        rows={verdicts.map((name) => ({
          name,
          tone: toneOf(name),
          of: (side) => side.verdicts[name],
        }))}
      />
      <Shares
        title="Milestones reached"
        comparison={comparison}
        rows={milestones.map((name) => ({
          name,
          of: (side) => side.funnel.find((step) => step.name === name)?.reached,
        }))}
      />
      <Metrics comparison={comparison} />
      <Facts
        of={comparison}
        own={{
          Seeds: a.planId === undefined && pairs > 0 && seedRange(comparison, pairs),
          Runs: runsPhrase(comparison),
          Builds: a.build && b.build && `A ${a.build}, B ${b.build}`,
          'Shared options': optionsOf(b, a, true),
        }}
      />
    </>
  );
}

function Faults({ comparison }: ComparisonProps) {
  const { title, examples } = faultExamples(comparison);
  if (examples.length === 0) return null;
  return (
    <Card title={title}>
      <DataTable
        rows={examples}
        columns={[
          ['Verdict', ({ kind }) => <Badge word={kind} />, 'tight'],
          ['Reason', ({ reason }) => reason, 'name'],
          ['Seed', ({ seed }) => seed || 'none', 'tight number'],
          ['', ({ run }) => <a href={link('run', run)}>Open the run →</a>, 'tight number'],
        ]}
      />
    </Card>
  );
}

function Sides({ comparison: { id, a, b, played } }: ComparisonProps) {
  const rows = [
    { ...a, name: 'A', own: optionsOf(a, b, false) },
    { ...b, name: 'B', own: optionsOf(b, a, false) },
  ];
  return (
    <Card
      title="Both sides"
      actions={played > 0 && <a href={runsOf(id)}>The runs that it played →</a>}
    >
      <DataTable
        rows={rows}
        columns={[
          ['Side', ({ name }) => <b>{name}</b>, 'tight'],
          [
            'Plays',
            ({ label, planId, own }) => (
              <>
                {planId ? <a href={link('plan', planId)}>{label}</a> : label}{' '}
                <code class="muted">{own}</code>
              </>
            ),
            'name',
          ],
          ['Succeeded', (side) => `${side.successes} of ${side.finished}`, 'tight number'],
          ['Rate', ({ rate }) => rate !== null && percent(rate), 'tight number'],
          ['95% interval', ({ interval }) => interval && span(interval), 'tight number'],
          [
            '',
            ({ rate, interval }) => interval && <IntervalBar interval={interval} estimate={rate} />,
            'bar-cell',
          ],
        ]}
      />
    </Card>
  );
}

function Flips({
  comparison,
  did,
  total,
}: ComparisonProps & { did: 'broke' | 'fixed'; total: number }) {
  const [all, setAll] = useState(false);
  const flips = comparison[did];
  // Imported runs have no build to play on.
  const playable = Boolean(comparison.a.build && comparison.b.build);
  const side = (name: 'a' | 'b'): TableColumn<Flip> => [
    name.toUpperCase(),
    (flip) => (
      <a href={link('run', flip[name].id)} title="Open this run">
        <Badge word={flip[name].verdict} />
      </a>
    ),
  ];
  const toggle = flips.length > FIRST_FLIPS && (
    <button type="button" aria-pressed={all} onClick={() => setAll(!all)}>
      Show {flips.length < total ? 'the first' : 'all'} {flips.length}
    </button>
  );
  return (
    <Card title={`${count(total, 'seed')} that B ${did}`} actions={toggle}>
      {total === 0 ? (
        <p class="muted">On no seed did only {did === 'broke' ? 'A' : 'B'} succeed.</p>
      ) : (
        <DataTable
          rows={all ? flips : flips.slice(0, FIRST_FLIPS)}
          columns={[
            ['Seed', ({ seed }) => seed],
            side('a'),
            side('b'),
            playable && [
              '',
              ({ a, b }) => <a href={link('diff', '', { a: a.id, b: b.id })}>Side by side →</a>,
              'tight number',
            ],
          ]}
        />
      )}
    </Card>
  );
}

interface ShareRow {
  name: string;
  tone?: string;
  of(side: SideResult): number | undefined;
}

function Shares({
  comparison: { a, b },
  title,
  rows,
}: ComparisonProps & { title: string; rows: ShareRow[] }) {
  if (rows.length === 0 || a.finished === 0 || b.finished === 0) return null;
  const share = (row: ShareRow, side: SideResult) => (row.of(side) ?? 0) / side.finished;
  const both = Object.entries({ A: a, B: b }).flatMap(([name, side]): TableColumn<ShareRow>[] => [
    [name, (row) => percent(share(row, side)), 'tight number'],
    ['', (row) => <Meter share={share(row, side)} label={name} tone={row.tone} />, 'bar-cell'],
  ]);
  return (
    <Card title={title}>
      <DataTable
        rows={rows}
        columns={[
          ['Name', ({ name, tone }) => (tone ? <Badge word={name} /> : name), 'name'],
          ...both,
          ['Points', (row) => points(share(row, b) - share(row, a)), 'tight number'],
        ]}
      />
    </Card>
  );
}

function Metrics({ comparison: { metrics, length } }: ComparisonProps) {
  const rows = Object.entries({
    ...metrics,
    ...(length && { '(ticks in a success)': length }),
  }).map(([name, change]) => ({ name, ...change }));
  if (rows.length === 0) return null;
  const tested = rows.some(({ p }) => p !== null);
  const note = tested
    ? 'Means. Each p is adjusted for the number of metrics, and the intervals are not.'
    : 'Means, not tested: for that, compare with --fixed.';
  return (
    <Card title="Metrics at the end of a run" actions={<span class="muted">{note}</span>}>
      <DataTable
        rows={rows}
        columns={[
          ['Metric', ({ name }) => name, 'name'],
          ['A', ({ a }) => decimal(a), 'number'],
          ['B', ({ b }) => decimal(b), 'number'],
          ['Change', ({ difference }) => signed(difference), 'number'],
          tested && ['Interval', ({ interval }) => interval && span(interval, signed), 'number'],
          tested && ['p', ({ p }) => p !== null && pValue(p), 'number'],
        ]}
      />
    </Card>
  );
}
