import { isForeign, isImportedPlan } from '../../../../formats/imported.js';
import type { Gate, PlanRecord } from '../../../../formats/plan-record.js';
import type { Distribution } from '../../../../jobs/history/distribution.js';
import { NONE, OTHER_REASONS } from '../../../../store/traits.js';
import {
  count,
  decimal,
  optionWords,
  percent,
  shorten,
  span,
} from '../../../../views/format-value.js';
import { describeSeeds, seedRange } from '../../../../views/seed-wording.js';
import { link } from '../../address.js';
import { useApi } from '../../api.js';
import { Badge, IntervalBar, toneOf } from '../../components/indicators.js';
import { Card, Stat } from '../../components/layout.js';
import { WhenLoaded } from '../../components/notices.js';
import { DataTable } from '../../components/table.js';
import { Bar, Histogram, runsOf } from './bars.js';
import { Facts, ResultHead } from './result-head.js';

type PlanProps = { plan: PlanRecord };

export function Plan({ plan }: PlanProps) {
  const { finished, sweepId, gates = [] } = plan;
  const imported = isImportedPlan(plan);
  return (
    <>
      <ResultHead
        of={plan}
        kind="plan"
        progress={`${finished} of ${count(plan.total, 'run')} finished`}
        playable={!isForeign(plan)}
        resume={imported ? null : sweepId}
      >
        {imported && ' · imported'}
        {sweepId && (
          <>
            {' '}
            · a cell of <a href={link('sweep', sweepId)}>{sweepId}</a>
          </>
        )}
      </ResultHead>
      <div class="columns">
        <Rate plan={plan} />
        <Verdicts plan={plan} />
      </div>
      {gates.length > 0 && <Gates gates={gates} />}
      {plan.funnel.length > 0 && <Funnel plan={plan} />}
      {plan.reasons.length > 0 && <Reasons plan={plan} />}
      <Findings plan={plan} />
      {Object.keys(plan.metrics).length > 0 && <Metrics plan={plan} />}
      <Facts
        of={plan}
        own={{
          Seeds: imported ? describeSeeds(plan) : seedRange(plan, plan.total),
          Build: plan.build,
          Options: optionWords(plan.options),
          Limits: optionWords({ ...plan.limits }),
        }}
      />
    </>
  );
}

function Rate({ plan: { id, rate, interval, successes, finished } }: PlanProps) {
  return (
    <Card title="Success rate" actions={<a href={runsOf(id)}>All its runs →</a>}>
      {rate === null ? (
        <p class="muted">No run has finished.</p>
      ) : (
        <div class="stack">
          <div class="stats headline">
            <p>{percent(rate)}</p>
            <Stat label="95% interval">{interval ? span(interval) : 'none'}</Stat>
            <Stat label="Succeeded">
              {successes} of {finished}
            </Stat>
          </div>
          <div>
            <IntervalBar interval={interval ?? [rate, rate]} estimate={rate} />
            <div class="histogram-axis">
              <span>0%</span>
              <span>100%</span>
            </div>
          </div>
        </div>
      )}
    </Card>
  );
}

function Verdicts({ plan }: PlanProps) {
  const counts = Object.entries(plan.verdicts).sort(([, a], [, b]) => b - a);
  const all = counts.reduce((sum, [, runs]) => sum + runs, 0);
  if (all === 0) return null;
  return (
    <Card title="Verdicts" actions={<span class="muted">Every bar opens its runs</span>}>
      <ul class="shares">
        {counts.map(([verdict, runs]) => (
          <Bar
            key={verdict}
            href={runsOf(plan.id, { verdict })}
            runs={runs}
            of={all}
            tone={toneOf(verdict)}
          >
            <Badge word={verdict} />
          </Bar>
        ))}
      </ul>
    </Card>
  );
}

function Gates({ gates }: { gates: Gate[] }) {
  return (
    <Card title="Gates">
      <DataTable
        rows={gates}
        columns={[
          ['Gate', ({ expression }) => <code>{expression}</code>],
          // The value has more digits than elsewhere, or a narrow miss would read as its threshold.
          [
            'Actual',
            ({ actual }) => (actual === null ? 'no value' : Number(actual.toPrecision(8))),
            'number',
          ],
          [
            'Result',
            ({ passed }) => (
              <Badge word={passed ? 'passed' : 'missed'} tone={passed ? 'good' : 'bad'} />
            ),
            'number',
          ],
        ]}
      />
    </Card>
  );
}

function Funnel({ plan: { id, funnel, finished } }: PlanProps) {
  return (
    <Card title="Milestones reached">
      <ol class="shares">
        {funnel.map(({ name, reached }) => (
          <Bar
            key={name}
            href={runsOf(id, { milestone: name || NONE })}
            runs={reached}
            of={finished}
          >
            {name}
          </Bar>
        ))}
      </ol>
    </Card>
  );
}

function Reasons({ plan: { id, finished, successes, ...plan } }: PlanProps) {
  const reasons = plan.reasons.filter(({ reason }) => reason !== OTHER_REASONS);
  const others = reasons.reduce((rest, group) => rest - group.count, finished - successes);
  const note = [
    reasons.some(({ reason }) => /\bN\b/.test(reason)) && 'N stands for any number.',
    others > 0 && `${count(others, 'more run')} failed for other reasons.`,
  ];
  return (
    <Card
      title="Failure reasons"
      actions={<span class="muted">{note.filter(Boolean).join(' ')}</span>}
    >
      <ul class="shares long-labels">
        {reasons.map(({ verdict, reason, site, count: runs, shortest }) => {
          // A group with no site filters on that only if other runs could have one.
          const split = others > 0 || reasons.some((it) => it.reason === reason && it.site);
          const filter = {
            verdict,
            reason: reason || NONE,
            site: site ?? (split ? NONE : undefined),
          };
          return (
            <Bar
              key={shortest.id}
              href={runsOf(id, filter)}
              runs={runs}
              of={finished}
              tone={toneOf(verdict)}
              aside={<a href={link('run', shortest.id)}>Shortest</a>}
            >
              <Badge word={verdict} /> {shorten(reason, 300) || '(no reason given)'}{' '}
              {site && <code class="muted">{site}</code>}
            </Bar>
          );
        })}
      </ul>
    </Card>
  );
}

function Findings({ plan: { id, scan, finished } }: PlanProps) {
  if (!scan) return null;
  const { findings, withFindings, cutShort } = scan;
  return (
    <Card
      title="Findings"
      actions={
        <span class="muted">
          In {withFindings} of {count(finished, 'run')}
        </span>
      }
    >
      {cutShort && (
        <p class="notice warn">
          The scan stopped early in {count(cutShort.runs, 'run')}. Seed {cutShort.seed}:{' '}
          {cutShort.error}
        </p>
      )}
      {findings.length === 0 && <p class="muted">No agent was seen to be stuck.</p>}
      <ul class="shares long-labels">
        {findings.map(({ kind, task, runs, example }) => (
          <Bar
            key={`${kind} ${task}`}
            href={runsOf(id, { finding: kind, task: task || NONE })}
            runs={runs}
            of={finished}
            tone="warn"
            aside={<a href={link('run', example.id, { tick: example.tick })}>Example</a>}
          >
            <Badge word={kind} /> {task ?? '(no task)'}
          </Bar>
        ))}
      </ul>
    </Card>
  );
}

function Metrics({ plan: { id, metrics } }: PlanProps) {
  const loaded = useApi<Record<string, Distribution>>(`/histograms/${encodeURIComponent(id)}`);
  return (
    <Card title="Metrics at the end of a run">
      <WhenLoaded loaded={loaded} what="Counting the runs">
        {(found) => (
          <div class="histograms">
            {Object.entries(metrics).map(([metric, { mean }]) => (
              <figure key={metric}>
                <figcaption>
                  <h3>{metric}</h3>
                  <span class="muted">mean {decimal(mean)}</span>
                </figcaption>
                {Object.hasOwn(found, metric) ? (
                  <Histogram
                    plan={id}
                    metric={metric}
                    distribution={found[metric] as Distribution}
                  />
                ) : (
                  <p class="muted">Its runs are no longer stored.</p>
                )}
              </figure>
            ))}
          </div>
        )}
      </WhenLoaded>
    </Card>
  );
}
