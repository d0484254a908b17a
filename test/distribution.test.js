import fc from 'fast-check';
import { expect, test } from 'vitest';
import { metricDistributions } from '../src/jobs/history/distribution.ts';
import { check } from './support/seeded.js';

const run = (last, verdict = 'lost') => ({ verdict, metrics: { x: { last } } });
const binned = (values, bins) =>
  metricDistributions(() => values.map((it) => run(it)), bins).get('x');

test('whole numbers get bins of whole width, and an aborted run is left out', () => {
  const runs = [run(-1), run(0), run(3), run(3), run(99, 'aborted')];
  expect(metricDistributions(() => runs, 3).get('x')).toEqual({
    edges: [-1, 1, 3, 5],
    counts: [2, 0, 2],
    whole: true,
  });
  expect(binned([0, 0.25, 0.5, 1], 2)).toEqual({
    edges: [0, 0.5, 1],
    counts: [2, 2],
    whole: false,
  });
});

test('each value is counted once, in the bin whose edges hold it', () => {
  const lists = [fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true })].map((value) =>
    fc.array(value, { minLength: 1 }),
  );
  check(
    fc.property(fc.oneof(...lists), fc.integer({ min: 1, max: 30 }), (values, bins) => {
      const { edges, counts } = binned(values, bins);
      const holds = (bin) => (value) =>
        value >= edges[bin] && (value < edges[bin + 1] || bin === counts.length - 1);
      expect(counts.length).toBeLessThanOrEqual(bins);
      expect(edges.every(Number.isFinite)).toBe(true);
      expect(edges[0] <= Math.min(...values) && edges.at(-1) >= Math.max(...values)).toBe(true);
      expect(counts).toEqual(counts.map((_, bin) => values.filter(holds(bin)).length));
    }),
  );
});
