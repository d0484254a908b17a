import { areaY, lineY } from '@observablehq/plot';
import type { RunRecord } from '../../../../formats/run-record.js';
import { clock, decimal, lastValue } from '../../../../views/format-value.js';
import { Chart } from '../../components/chart.js';
import { Card } from '../../components/layout.js';
import type { TableColumn } from '../../components/table.js';
import { PlainTable } from '../../components/table.js';
import type { OpenRun } from './use-open-run.js';
import type { Playback } from './use-playback.js';

/** panels.css repeats these margins, to lay the cursor over the chart with no redraw. */
const MARGINS = { marginLeft: 40, marginRight: 12, marginTop: 8, marginBottom: 20 };
const COLORS = ['var(--accent)', 'var(--warn)'];

export function Metrics({ openRuns, playback }: { openRuns: OpenRun[]; playback: Playback }) {
  const { tick, lastTick, ticksPerSecond } = playback;
  const all = openRuns.flatMap(({ overview }) => overview?.metrics ?? []);
  const names = [...new Set(all.flatMap(({ values }) => Object.keys(values)))];
  const samples = all.map(({ ticks }) => ticks.findLastIndex((at) => at <= tick));
  const apart = Math.max(...all.map(({ ticks }) => ticks[1] ?? 1));
  const draw = (name: string) => ({
    ...MARGINS,
    height: 92,
    x: {
      domain: [0, Math.max(1, lastTick) / (ticksPerSecond ?? 1)],
      ticks: Math.min(4, lastTick),
      tickSize: 0,
      tickFormat: (time: number) =>
        Number.isInteger(time) ? (ticksPerSecond ? clock(time) : `${time}`) : '',
    },
    y: { grid: true, ticks: 2, tickSize: 0, nice: true, zero: true, tickFormat: compact.format },
    marks: all.flatMap(({ ticks, values }, side) => {
      const [series, color] = [values[name] ?? [], COLORS[side]];
      const x = ticks.map((at) => at / (ticksPerSecond ?? 1));
      const shape = { x, curve: 'step-after' as const };
      return [
        areaY(series, { ...shape, fill: color, fillOpacity: all.length > 1 ? 0 : 0.1 }),
        lineY(series, { ...shape, stroke: color, strokeWidth: 1.4 }),
      ];
    }),
  });
  return (
    <Card
      title="Metrics"
      actions={
        names.length > 0 && apart > 1 && <small class="muted">Sampled every {apart} ticks</small>
      }
    >
      {names.length === 0 && (
        <p class="muted">
          None. What a game's <code>metrics</code> hook gives is drawn here over time.
        </p>
      )}
      <div class="metrics">
        {names.map((name) => (
          <figure key={name} aria-label={name}>
            <figcaption>
              <h3>{name}</h3>
              {all.map(({ values, ticks }, side) => {
                const sample = samples[side] as number;
                const value = values[name]?.[sample];
                return (
                  <strong
                    key={side}
                    style={{ color: COLORS[side] }}
                    title={`Sampled at tick ${ticks[sample]}`}
                  >
                    {typeof value === 'number' ? decimal(value) : '–'}
                  </strong>
                );
              })}
            </figcaption>
            <Chart label={`${name} over time`} inputs={[openRuns]} draw={() => draw(name)} />
            <div
              class="cursor-area"
              onPointerDown={({ offsetX, currentTarget }) =>
                playback.goTo(Math.round((lastTick * offsetX) / currentTarget.clientWidth))
              }
            >
              <i style={{ left: `${(100 * tick) / Math.max(1, lastTick)}%` }} />
            </div>
          </figure>
        ))}
      </div>
    </Card>
  );
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

const SUMMARY = ['last', 'min', 'mean', 'max'] as const;

/** The table replaces the charts for a run that is not open. */
export function MetricsTable({ run }: { run: RunRecord }) {
  const metrics = Object.entries(run.metrics);
  if (metrics.length === 0) return null;
  return (
    <Card title="Metrics">
      <PlainTable
        rows={metrics}
        columns={[
          ['metric', ([name]) => name],
          ...SUMMARY.map(
            (key): TableColumn<(typeof metrics)[number]> => [
              key,
              ([, series]) => (key === 'last' ? lastValue(series) : decimal(series[key])),
              'number',
            ],
          ),
        ]}
      />
    </Card>
  );
}
