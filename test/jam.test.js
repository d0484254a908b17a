import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { findMotion } from '../src/motion/detectors.ts';
import { mergeMotion } from '../src/motion/settings.ts';
import { Tracker } from '../src/motion/tracks.ts';
import { WorkHistory } from '../src/motion/work-history.ts';
import { project, REPO } from './support/project.js';
import { check } from './support/seeded.js';

const TICKS = 300;

/** A path gives `[x, y, zone]` in tiles for each tick in turn. The result is `kind size` texts. */
function find(paths, { cellSize = 1, shift = 0, ...settings } = {}) {
  const tracker = new Tracker(TICKS, cellSize);
  for (let tick = 0; tick < TICKS; tick++) {
    const agents = paths.map((path, id) => {
      const [x, y, zone] = path(tick);
      return { id, x: (x + shift) * cellSize, y: (y + shift) * cellSize, zone };
    });
    tracker.add(tick, agents);
  }
  return findMotion(tracker.suspects(new WorkHistory(1)), mergeMotion(settings), 10).map(
    ({ kind, agents }) => `${kind} ${agents.length}`,
  );
}

const kinds = (found) => [...new Set(found.map((text) => text.split(' ')[0]))];
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const spot = (index) => [0.5 + 0.8 * (index % 5), 0.5 + 0.8 * Math.floor(index / 5)];
const resting = (index) => () => spot(index);
const toPixels = (at) => at.map((value) => Math.round(value * 16) / 16);
const moved = (path, change) => (tick) => change(path(tick), tick);

/** Shoved at random, and pressing back to its spot. */
function jostler(index, seed = 1, shove = 0.12) {
  const random = createRandom(seed, String(index));
  let offset = [0, 0];
  return () => {
    offset = offset.map((value) => 0.95 * value + shove * (random.next() - 0.5));
    return spot(index).map((value, axis) => value + offset[axis]);
  };
}

const crowd = (count, change = (at) => at) => many(count, (index) => moved(jostler(index), change));

describe('a jam', () => {
  it('takes in wedged members, in any unit and anywhere on the map', () => {
    const cellSizes = fc.constantFrom(0.01, 0.3, 1, 32, 256);
    const seeds = fc.integer({ min: 1, max: 1e6 });
    check(
      fc.property(
        seeds,
        cellSizes,
        fc.integer({ min: -999, max: 999 }),
        (seed, cellSize, shift) => {
          const paths = many(20, (index) => (index % 2 ? resting(index) : jostler(index, seed)));
          expect(find(paths, { cellSize, shift })).toEqual(['jam 20']);
        },
      ),
      20,
    );
  });

  it('is found where positions are whole pixels', () => {
    const paths = many(20, (index) => moved(jostler(index, 1, 0.05), toPixels));
    expect(find(paths)).toEqual(['jam 20']);
  });

  it('is found where bodies bounce at one speed', () => {
    const paths = many(20, (index) => {
      const random = createRandom(1, String(index));
      let [x, y] = [0, 0];
      return () => {
        const angle = Math.atan2(-y, -x) + 5 * (random.next() - 0.5);
        [x, y] = [x + 0.1 * Math.cos(angle), y + 0.1 * Math.sin(angle)];
        return [spot(index)[0] + x, spot(index)[1] + y];
      };
    });
    expect(find(paths)).toEqual(['jam 20']);
  });

  it('needs `jamSize` agents', () => {
    expect(kinds(find(crowd(7)))).not.toContain('jam');
    expect(find(crowd(8))).toEqual(['jam 8']);
    expect(find(crowd(7), { jamSize: 7 })).toEqual(['jam 7']);
  });

  it('is one finding for each place and zone, and leaves out who passes or stands apart', () => {
    const found = find([
      ...crowd(10),
      ...crowd(11, ([x, y]) => [x + 20, y]),
      ...crowd(12, ([x, y]) => [x, y, 'cellar']),
      (tick) => [1, (TICKS - tick) / 10],
      () => [10, 1],
    ]);
    expect(found).toEqual(['jam 10', 'jam 11', 'jam 12', 'stationary 1']);
  });
});

describe('no jam', () => {
  const loop = (width, height) => (index) => (tick) => {
    const angle = tick / 2 + index;
    return [5 + width * Math.cos(angle), 5 + height * Math.sin(angle)];
  };
  const pacing = (place) => (index) => (tick) => [0.5 + place(((tick + index) % 20) / 10), 0.5];
  const inOneTile = (index) => jostler(0, index + 1, 0.08);
  const trembling = (index) => jostler(index, 1, 0.005);
  const onTiles = (index) => moved(jostler(index, 1, 0.6), (at) => at.map(Math.round));

  it.each([
    ['a pile at rest', () => () => [3.5, 3.5], 'stationary'],
    ['a pile that fidgets on one tile', inOneTile, 'stationary'],
    ['a crowd at rest', resting, 'stationary'],
    ['a swap between two tiles', (index) => (tick) => [(tick + index) % 2, 0], 'oscillating'],
    [
      'a shiver over an edge',
      (index) => (tick) => [0.9 + ((tick + index) % 2) / 5, 0],
      'oscillating',
    ],
    ['a glide between two tiles', pacing((phase) => 1.2 * Math.abs(phase - 1)), 'oscillating'],
    ['an eased glide', pacing((phase) => 0.5 + Math.cos(Math.PI * phase) / 2), 'oscillating'],
    ['a round loop', loop(1.3, 1.3), 'circling'],
    ['an oval loop', loop(1.9, 0.6), 'circling'],
  ])('in %s', (_, make, kind) => {
    expect(kinds(find(many(75, make)))).toEqual([kind]);
  });

  const queue = ([x, y], tick) => [x, y + Math.floor(tick / 30) / 2];
  it.each([
    ['bodies that tremble at rest', many(30, trembling)],
    ['a crowd that mills on whole tiles', many(30, onTiles)],
    ['a slow loop on whole pixels', many(30, (i) => (tick) => toPixels(loop(1, 1)(i)(tick / 12)))],
    ['a queue that shuffles on', crowd(30, queue)],
    ['a slow queue', crowd(30, ([x, y], tick) => [x, y + tick / 100])],
    ['a flock that travels', crowd(30, ([x, y], tick) => [x + tick / 10, y])],
    ['a flock that returns', crowd(30, ([x, y], tick) => [x + 9 * Math.sin(tick / 48), y])],
    ['fidgeters far apart', many(30, (i) => moved(jostler(i), ([x, y]) => [x + 6 * i, y]))],
    ['a resting crowd with a few fidgeters', many(30, (i) => (i < 4 ? jostler(i) : resting(i)))],
  ])('in %s', (_, paths) => {
    expect(kinds(find(paths))).not.toContain('jam');
  });
});

describe('through the command', () => {
  const crossing = ['--game', join(REPO, 'examples/recast-navigation/runback.game.ts')];

  it('finds the crowds in a narrow door, which replay', async () => {
    const p = project();
    const words = ['total=2', 'seed=1', 'concurrent=1', '--motion'];
    const plan = await p.json(['plan', 'start', ...words, ...crossing]);
    expect(plan.json).toMatchObject({ finished: 2, successes: 0, warnings: [] });
    const passes = { code: 0, json: { replay: { result: 'pass' } } };
    expect(await p.json('replay last')).toMatchObject(passes);
    for (const { scan, metrics } of p.records()) {
      const [jam, ...others] = scan.findings;
      expect(jam).toMatchObject({ kind: 'jam', task: 'Crossing', team: null });
      expect(others.filter(({ kind }) => kind === 'jam')).toEqual([]);
      const waiting = 80 - metrics.arrived.last;
      expect(waiting).toBeGreaterThan(50);
      expect(jam.agents.length / waiting).toBeGreaterThan(0.9);
      // The door is at (18, 10).
      for (const [x, y] of jam.tiles) expect(Math.hypot(x - 18, y - 10)).toBeLessThan(8);
    }
  });

  it('finds nothing in a wide door', async () => {
    const p = project();
    const words = ['total=3', 'seed=1', 'concurrent=1', 'door=12', '--motion'];
    const plan = await p.json(['plan', 'start', ...words, ...crossing]);
    expect(plan.json).toMatchObject({ successes: 3, scan: { findings: [], cutShort: null } });
  });
});
