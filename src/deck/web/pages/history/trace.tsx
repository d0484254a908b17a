import { areaY, lineY, rect, ruleY } from '@observablehq/plot';
import { isNumeric } from '../../../../formats/measure.js';
import { signed } from '../../../../views/comparison-wording.js';
import type { Trace as TraceView } from '../../../../views/result-view.js';
import { Chart } from '../../components/chart.js';

export function Trace({ trace }: { trace: TraceView }) {
  return <Chart label={trace.label} inputs={[trace.points]} draw={() => drawing(trace)} />;
}

function drawing({ points: trace, margin, measure }: TraceView) {
  const scale = isNumeric(measure) ? 1 : 100;
  const unit = isNumeric(measure) ? measure.name : 'points';
  const points = trace.map(({ pairs, interval: [low, high] }) => ({
    pairs,
    low: low * scale,
    high: high * scale,
  }));
  const edge = (y: string) => lineY(points, { x: 'pairs', y, stroke: 'var(--accent)' });
  const whole = (value: number) => (Number.isInteger(value) ? value.toLocaleString('en') : '');
  return {
    height: 280,
    marginBottom: 34,
    x: { label: 'pairs', tickFormat: whole, tickSize: 0 },
    y: {
      label: `${unit}, B ${measure.better === 'higher' ? 'better' : 'worse'}`,
      grid: true,
      tickFormat: signed,
    },
    marks: [
      rect([0], {
        y1: -margin * scale,
        y2: margin * scale,
        fill: 'var(--muted)',
        fillOpacity: 0.2,
      }),
      areaY(points, {
        x: 'pairs',
        y1: 'low',
        y2: 'high',
        fill: 'var(--accent)',
        fillOpacity: 0.18,
      }),
      ruleY([0], { stroke: 'var(--text)' }),
      edge('low'),
      edge('high'),
    ],
  };
}
