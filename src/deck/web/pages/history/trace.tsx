import { areaY, lineY, rect, ruleY } from '@observablehq/plot';
import { signed } from '../../../../views/comparison-wording.js';
import type { Trace as TraceView } from '../../../../views/result-view.js';
import { Chart } from '../../components/chart.js';

export function Trace({ trace: { points, margin, label } }: { trace: TraceView }) {
  return <Chart label={label} inputs={[points]} draw={() => drawing(points, margin)} />;
}

function drawing(trace: TraceView['points'], margin: number) {
  const points = trace.map(({ pairs, interval: [low, high] }) => ({
    pairs,
    low: low * 100,
    high: high * 100,
  }));
  const edge = (y: string) => lineY(points, { x: 'pairs', y, stroke: 'var(--accent)' });
  const whole = (value: number) => (Number.isInteger(value) ? value.toLocaleString('en') : '');
  return {
    height: 280,
    marginBottom: 34,
    x: { label: 'pairs', tickFormat: whole, tickSize: 0 },
    y: { label: 'points, B better', grid: true, tickFormat: signed },
    marks: [
      rect([0], { y1: -margin * 100, y2: margin * 100, fill: 'var(--muted)', fillOpacity: 0.2 }),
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
