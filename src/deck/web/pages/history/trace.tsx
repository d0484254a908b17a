import { areaY, lineY, rect, ruleY } from '@observablehq/plot';
import type { ComparisonRecord, Evidence } from '../../../../formats/comparison-record.js';
import { changeRange, confidence, signed } from '../../../../views/comparison-wording.js';
import { count, decimal } from '../../../../views/format-value.js';
import { useApi } from '../../api.js';
import { Chart } from '../../components/chart.js';
import { Card } from '../../components/layout.js';
import { WhenLoaded } from '../../components/notices.js';

type Points = Evidence['trace'];

export function Trace({ comparison }: { comparison: ComparisonRecord }) {
  const { id, method, margin, alpha, pairs } = comparison;
  const loaded = useApi<Points>(`/trace/${encodeURIComponent(id)}`);
  const note =
    method === 'sequential'
      ? 'It holds at every look, so the test may stop as soon as it knows.'
      : 'This one holds at every look, so it is wider than that of the test, which looked once.';
  const label = `B's success rate minus A's: ${changeRange(comparison)} points after ${count(pairs, 'pair')}`;
  return (
    <Card title="The interval as the pairs came in">
      <WhenLoaded loaded={loaded} what="Reading the pairs">
        {(trace) =>
          trace.length < 2 ? (
            <p class="muted">There are too few stored pairs to draw it.</p>
          ) : (
            <div class="stack">
              <Chart label={label} inputs={[trace]} draw={() => drawing(trace, margin)} />
              <p class="muted">
                The {confidence(alpha)} interval of B's success rate minus A's. {note} The grey band
                is the margin: within {decimal(margin * 100)} points is equivalent.
              </p>
            </div>
          )
        }
      </WhenLoaded>
    </Card>
  );
}

function drawing(trace: Points, margin: number) {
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
