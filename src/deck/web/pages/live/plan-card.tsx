import { areaY, lineY, ruleY } from '@observablehq/plot';
import type { ComponentChildren } from 'preact';
import type { Estimate, LivePlan } from '../../../../formats/live-record.js';
import { isNumeric, measureOf } from '../../../../formats/measure.js';
import type { OriginContext } from '../../../../formats/origin.js';
import { clock, decimal } from '../../../../views/format-value.js';
import { livePlanRow } from '../../../../views/live-rows.js';
import { link } from '../../address.js';
import { Chart } from '../../components/chart.js';
import { Badge, Meter } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { Card, Stat } from '../../components/layout.js';
import { OriginLine } from '../../components/origin.js';

interface PlanCardProps {
  plan: LivePlan;
  /** The cell is the plan that a sweep is playing. */
  cell: LivePlan | undefined;
  estimates: Record<string, Estimate[]>;
  context: OriginContext;
  stop: ComponentChildren;
}

export function PlanCard({ plan, cell, estimates, context, stop }: PlanCardProps) {
  const { id, kind } = plan;
  const rated = cell ?? plan;
  const row = livePlanRow(plan, context);
  const { rateLabel, rate, intervalLabel, interval, origin } = livePlanRow(rated, context);
  return (
    <Card
      title={
        <>
          {playedName(plan)} <Badge word={row.status.text} tone={row.status.tone} />{' '}
          <a href={link(kind, id)}>
            {kind} <code>{id}</code>
          </a>
        </>
      }
      actions={stop}
    >
      <OriginLine origin={origin} />
      <div class="live-plan">
        <div class="stack">
          <div class="stats">
            <Stat label={row.counted}>{row.finished}</Stat>
            <Stat label="Time left">{row.timeLeft || '–'}</Stat>
          </div>
          <Meter label="Finished" share={row.share} />
          <div class="stats">
            <Stat label={rateLabel}>{rate || '–'}</Stat>
            <Stat label={intervalLabel}>{interval || '–'}</Stat>
          </div>
        </div>
        {!plan.explored && (
          <IntervalChart
            id={rated.id}
            estimates={estimates[rated.id] ?? []}
            signed={kind === 'comparison'}
            numeric={isNumeric(measureOf(plan))}
          />
        )}
      </div>
    </Card>
  );
}

/** The chart is redrawn only for a new estimate, and those come ever more rarely. */
function IntervalChart(props: {
  id: string;
  estimates: Estimate[];
  signed: boolean;
  numeric: boolean;
}) {
  const { id, estimates, signed, numeric } = props;
  if (estimates.length < 2) {
    return <p class="waiting muted">The interval is drawn here as runs finish.</p>;
  }
  const x = ({ ms }: Estimate) => ms / 1000;
  const seconds = x(estimates.at(-1) as Estimate);
  return (
    <Chart
      label="The interval over time"
      inputs={[id, estimates.length]}
      draw={() => ({
        height: 160,
        marginTop: 10,
        marginBottom: 22,
        x: { label: null, ticks: 6, tickFormat: (at) => (seconds < 60 ? `${at} s` : clock(at)) },
        y: numeric
          ? { label: null, grid: true, tickFormat: decimal }
          : {
              label: null,
              domain: [signed ? -1 : 0, 1],
              ticks: signed ? [-1, -0.5, 0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1],
              grid: true,
              tickFormat: (share) => `${decimal(100 * share)}${signed ? '' : '%'}`,
            },
        marks: [
          areaY(estimates, {
            x,
            y1: ({ interval }) => interval[0],
            y2: ({ interval }) => interval[1],
            fill: 'var(--accent)',
            fillOpacity: 0.2,
          }),
          ruleY([0]),
          lineY(estimates, { x, y: 'rate', stroke: 'var(--accent)', strokeWidth: 2 }),
        ],
      })}
    />
  );
}
