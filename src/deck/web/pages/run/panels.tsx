import { lineY, ruleX } from '@observablehq/plot';
import type { RunRecord } from '../../../../play/record.js';
import type { Overview } from '../../../../workers/film.js';
import type { Loaded } from '../../api.js';
import { Chart } from '../../parts/chart.js';
import { Card } from '../../parts/layout.js';
import { When } from '../../parts/states.js';
import type { Player } from './use-player.js';

interface PanelsProps {
  id: string;
  run: RunRecord | undefined;
  overview: Loaded<Overview>;
  player: Player;
  goTo(tick: number): void;
}

export function Panels({ overview }: PanelsProps) {
  return (
    <Card title="Metrics">
      <When loaded={overview} what="Sampling the metrics">
        {({ metrics }) => (
          <div class="metrics">
            {Object.entries(metrics.values).map(([name, values]) => (
              <div key={name}>
                <h3>{name}</h3>
                <Chart
                  label={name}
                  inputs={[values]}
                  draw={() => ({
                    height: 90,
                    y: { grid: true, ticks: 3 },
                    marks: [
                      ruleX([0]),
                      lineY(values, { x: metrics.ticks, stroke: 'var(--accent)' }),
                    ],
                  })}
                />
              </div>
            ))}
          </div>
        )}
      </When>
    </Card>
  );
}
