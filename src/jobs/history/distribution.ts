import type { RunRecord } from '../../formats/run-record.js';
import type { MetricValues, ValueRange } from '../../store/trait-index.js';

/** Bin `i` holds the values from `edges[i]` up to `edges[i + 1]`. Only the last may include its end. */
export interface Distribution {
  edges: number[];
  counts: number[];
  /** Every value is a whole number. Then so are the edges, and no bin includes its end. */
  whole: boolean;
}

const BINS = 24;

type Runs = () => Iterable<Pick<RunRecord, 'verdict' | 'metrics'>>;

/** Bins each metric's last values. It reads the runs twice, so that it need keep none. */
export function metricDistributions(runs: Runs, bins = BINS): Map<string, Distribution> {
  const ranges = new Map<string, ValueRange>();
  for (const [name, value] of lastValues(runs)) {
    const { min = value, max = value, whole = true } = ranges.get(name) ?? {};
    ranges.set(name, {
      min: Math.min(min, value),
      max: Math.max(max, value),
      whole: whole && Math.abs(value) < 2 ** 52 && Number.isInteger(value),
    });
  }
  const found = new Map<string, Distribution>();
  for (const [name, range] of ranges) {
    const edges = binEdges(range, bins);
    found.set(name, { edges, counts: edges.slice(1).map(() => 0), whole: range.whole });
  }
  for (const [name, value] of lastValues(runs)) {
    const { edges, counts } = found.get(name) as Distribution;
    const bin = edges.findLastIndex((edge, index) => index < counts.length && edge <= value);
    counts[bin] = (counts[bin] as number) + 1;
  }
  return found;
}

/** The index counts the same bins without reading a run. */
export function distributionOf(values: MetricValues): Distribution {
  const edges = binEdges(values, BINS);
  const starts = edges.slice(0, -1);
  const counts = starts.map((start, bin) => values.count(start, starts[bin + 1]));
  return { edges, counts, whole: values.whole };
}

function* lastValues(runs: Runs): Generator<[string, number]> {
  for (const { verdict, metrics } of runs()) {
    if (verdict === 'aborted') continue;
    for (const [name, { last }] of Object.entries(metrics)) {
      if (last !== null && Number.isFinite(last)) yield [name, last];
    }
  }
}

function binEdges({ min, max, whole }: ValueRange, bins: number): number[] {
  if (whole) {
    // A fractional width would give some bins more whole numbers than others, and draw a comb.
    const width = Math.ceil((max - min + 1) / bins);
    const length = Math.ceil((max - min + 1) / width) + 1;
    return Array.from({ length }, (_, index) => min + index * width);
  }
  // Weighing the ends cannot overflow, as their difference can.
  const inner = Array.from({ length: bins }, (_, i) => min * (1 - i / bins) + max * (i / bins));
  const between = new Set(inner.filter((edge) => edge > min && edge < max));
  return [min, ...[...between].sort((a, b) => a - b), max];
}
