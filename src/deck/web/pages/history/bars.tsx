// Each bar is a link to the runs that it counts, so the mouse and the keyboard need nothing more.
import './bars.css';
import type { ComponentChildren } from 'preact';
import type { Distribution } from '../../../../jobs/history/distribution.js';
import { NONE, type TraitFilter } from '../../../../store/traits.js';
import { count, decimal, percent } from '../../../../views/format-value.js';
import { link } from '../../address.js';
import { Meter } from '../../components/indicators.js';

export const runsOf = (plan: string, filter: TraitFilter & { verdict?: string } = {}) =>
  link('history', '', { plan, ...filter, exact: (filter.reason ?? filter.milestone) && true });

interface BarProps {
  href: string;
  runs: number;
  of: number;
  tone?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Bar({ href, runs, of, tone, aside, children }: BarProps) {
  const share = of === 0 ? 0 : runs / of;
  return (
    <li>
      <a class="share" href={href}>
        <span>{children}</span>
        <Meter share={share} label="Share" tone={tone} />
        <b class="number">{runs}</b>
        <span class="number muted">{percent(share)}</span>
      </a>
      {aside}
    </li>
  );
}

function bin({ edges, counts, whole }: Distribution, index: number) {
  const [min, end] = edges.slice(index) as [number, number];
  const isOpen = !whole && index < counts.length - 1;
  const last = whole ? end - 1 : end;
  return {
    words: min === last ? decimal(min) : `${decimal(min)} to ${decimal(last)}`,
    bounds: isOpen ? { min, below: end } : { min, max: last },
  };
}

interface HistogramProps {
  plan: string;
  metric: string;
  distribution: Distribution;
}

export function Histogram({ plan, metric, distribution }: HistogramProps) {
  const { counts, edges, whole } = distribution;
  const tallest = Math.max(...counts);
  const ends = new Set([edges[0] as number, (edges.at(-1) as number) - Number(whole)]);
  return (
    <>
      <div class="histogram">
        {counts.map((runs, index) => {
          if (runs === 0) return <span key={index} />;
          const { words, bounds } = bin(distribution, index);
          const label = `${words}: ${count(runs, 'run')}`;
          return (
            <a
              key={index}
              href={runsOf(plan, { metric: metric || NONE, ...bounds })}
              aria-label={`${metric} ${label}`}
              data-tip={label}
            >
              <i style={{ height: `${(100 * runs) / tallest}%` }} />
            </a>
          );
        })}
      </div>
      <div class="histogram-axis">
        {[...ends].map((end) => (
          <span key={end}>{decimal(end)}</span>
        ))}
      </div>
    </>
  );
}
