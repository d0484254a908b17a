import { expect, test } from 'vitest';
import { game, project } from './support/project.js';

const range = (from, to, step = 1) =>
  Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => from + index * step);
const ticksOf = (list) => list.map(({ tick }) => tick);

test('a record holds events, the timeline, pauses, metrics and diagnostics', async () => {
  const folder = project(
    game(`
      ticksPerSecond: 4,
      tick(world, _inputs, { tick, emit }) {
        if (tick === 2) emit('hit', world);
        if (tick >= 8) emit('milestone', { name: 'boss' });
        world.count++;
      },
      status: (world, tick) => ({
        ...counter.status(world),
        state: tick < 4 ? 'walking' : 'fighting',
        paused: tick === 1 || tick === 2 ? 'menu' : tick >= 9 && 'credits',
      }),
      metrics: ({ count }) => ({ count, late: count > 5, ratio: count / count }),
      diagnostics: ({ count }) => ({ count }),`),
  );
  const { json, code } = await folder.json('start seed=7');
  expect(code).toBe(0);
  expect(folder.records()).toEqual([json]);
  expect(json).toMatchObject({
    schema: 2,
    planId: null,
    game: 'counter',
    node: process.version,
    scenario: 'default',
    seed: 7,
    verdict: 'success',
    ticks: 10,
    events: [
      { tick: 2, type: 'hit', data: { seed: 7, count: 2 } },
      { tick: 8, type: 'milestone' },
      { tick: 9, type: 'milestone' },
    ],
    milestones: [{ tick: 8, name: 'boss' }],
    timeline: [
      { tick: 0, state: 'walking' },
      { tick: 4, state: 'fighting' },
    ],
    pauses: [
      { tick: 1, endTick: 3, reason: 'menu' },
      { tick: 9, endTick: null, reason: 'credits' },
    ],
    // Sampled at ticks 0, 4 and 8, and at the end.
    metrics: {
      count: { last: 10, min: 0, max: 10, mean: 5.5, firstTick: 4 },
      late: { last: 1, min: 0, max: 1, mean: 0.5, firstTick: 8 },
      ratio: { last: 1, min: 1, max: 1, mean: 1, firstTick: 4 },
    },
    diagnostics: { count: 10 },
  });
});

test('a long list keeps its head and tail, and counts what it dropped', async () => {
  const folder = project(
    game(`
      tick: (_world, _inputs, { tick, emit }) =>
        tick === 400 ? emit('milestone', { name: 'middle' }) : emit('step'),
      status: (_world, tick) => ({ state: 's' + tick, paused: tick % 2 === 1 && 'odd' }),`),
  );
  const { json } = await folder.json('start seed=1 overallTimeoutS=1000');
  expect(ticksOf(json.events)).toEqual([...range(0, 200), ...range(700, 1000)]);
  expect(ticksOf(json.timeline)).toEqual([...range(0, 50), ...range(851, 1001)]);
  expect(ticksOf(json.pauses)).toEqual([...range(1, 100, 2), ...range(901, 1000, 2)]);
  expect(json.dropped).toEqual({ events: 500, timeline: 801, pauses: 400 });
  expect(json.milestones).toEqual([{ name: 'middle', tick: 400 }]);
});
