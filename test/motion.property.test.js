import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FindingTally } from '../src/jobs/summary/finding-tally.ts';
import { sortFindings } from '../src/motion/finding.ts';
import { keepNewFindings } from '../src/motion/scan.ts';
import { mergeMotion } from '../src/motion/settings.ts';
import { windowTicks } from '../src/play/detect.ts';
import { findings } from '../src/play/observers/findings.ts';
import { scan as scanRun } from '../src/play/observers/scan.ts';
import { formatFindings } from '../src/render/findings-text.ts';
import { describeTask } from '../src/views/finding-wording.ts';
import { playInProcess } from './support/run-in-process.js';
import { check } from './support/seeded.js';

// At 10 ticks a second, a window is ticks 101 to 400, and the recent stretch is 50 ticks.
const [FIRST, END] = [101, 400];

/** Each script gives its agent at a tick, or nothing where that is absent. */
async function survey(scripts, { end = END, motion, ...hooks } = {}) {
  const settings = mergeMotion(motion);
  const game = {
    ticksPerSecond: 10,
    create: () => ({ tick: 0 }),
    tick: (world) => void world.tick++,
    status: () => ({}),
    save: (world) => world,
    agents: ({ tick }) =>
      scripts.flatMap((script, id) => (script(tick) ? { id, x: 0, y: 0, ...script(tick) } : [])),
    ...hooks,
  };
  const motionFrom = end - windowTicks(settings, 10) + 1;
  const observer = findings({ settings, tick: end, motionFrom, standing: true });
  await playInProcess(game, { stop: { atTick: end }, observers: [observer] });
  const { problem, standing, motion: moving } = observer.result();
  return problem ?? sortFindings([...standing.findings, ...moving.findings]);
}

const kinds = async (...given) => (await survey(...given)).map(({ kind }) => kind);
const kindOf = async (script, options) => (await kinds([script], options)).join();
const parked = (more) => () => ({ ...more });
const shuttle = (a, b) => (tick) => (Math.floor(tick / 10) % 2 ? a : b);
const loop = (tiles) => (tick) => ({ x: tick % tiles });
const flapper = (tick) => ({ task: tick % 2 ? 'Idle' : 'Nursing' });
const between = (min, max) => fc.integer({ min, max });
const holds = (...given) => check(fc.asyncProperty(...given), 40);
/** The values on each side of a boundary are always among the cases. */
async function across(boundary, [min, max], property) {
  for (const value of [boundary - 1, boundary]) await property(value);
  await holds(between(min, max), property);
}

describe('stationary', () => {
  test('takes 90% of the window on one tile', () =>
    across(270, [200, 300], async (ticks) => {
      const script = (tick) => ({ x: Math.max(0, tick - (FIRST + ticks - 1)) });
      expect(await kindOf(script)).toBe(ticks >= 270 ? 'stationary' : '');
    }));

  test('takes a full window, as oscillating does', async () => {
    await across(FIRST + 1, [0, END], async (born) => {
      const scripts = [parked({ y: 9 }), shuttle({ x: 0 }, { x: 1 })].map(
        (script) => (tick) => tick >= born && script(tick),
      );
      const found = await kinds(scripts, { motion: { circlingMoves: 1000 } });
      expect(found).toEqual(born <= FIRST ? ['oscillating', 'stationary'] : []);
    });
    expect(await kindOf(parked(), { end: 298 })).toBe('');
    expect(await kindOf(parked(), { end: 299 })).toBe('stationary');
  });

  test('makes one line of a pile of 75, apart from other teams and zones', async () => {
    const pile = Array(75).fill(parked({ team: 'red', task: 'Carrying' }));
    const found = await survey([
      parked({ team: 'blue' }),
      parked({ team: 'red', zone: 'cave' }),
      ...pile,
    ]);
    expect(found.map(({ kind, agents, team, zone }) => [kind, agents.length, team, zone])).toEqual([
      ['stationary', 75, 'red', 'main'],
      ['stationary', 1, 'blue', 'main'],
      ['stationary', 1, 'red', 'cave'],
      ['cluster', 75, 'red', 'main'],
    ]);
    expect(formatFindings(found.slice(0, 1), FIRST)).toBe(
      'stationary  75 agents  Carrying  main (0,0)  red  since tick 101 or before  ids 2, 3, 4, 5, 6, …',
    );
  });

  test('finds the tile by cellSize, on both sides of zero', () =>
    holds(between(-5, 5), between(1, 256), async (tile, cellSize) => {
      const script = (tick) => ({ x: (tile + (tick % 4) / 4) * cellSize, y: -0 });
      const [found] = await survey([script], { cellSize });
      expect([found.kind, found.tiles]).toEqual(['stationary', [[tile, 0]]]);
    }));
});

describe('oscillating', () => {
  test('takes at most 3 tiles', async () => {
    const slowly = (tiles) => (tick) => ({ x: Math.floor(tick / 30) % tiles });
    const found = await Promise.all([2, 3, 4].map((tiles) => kindOf(slowly(tiles))));
    expect(found).toEqual(['oscillating', 'oscillating', '']);
  });

  test('is not a one-way walk over 3 tiles, nor one there and back', () =>
    holds(between(140, 240), between(250, 360), between(0, 1), async (first, second, back) => {
      const script = (tick) => ({ x: tick < first ? 0 : tick < second ? 1 : back ? 0 : 2 });
      expect(await kindOf(script)).not.toBe('oscillating');
    }));

  test('is not a twitch of one that is stationary', async () => {
    expect(await kindOf((tick) => ({ x: tick % 60 === 0 ? 1 : 0 }))).toBe('stationary');
  });

  test('makes one eddy of A↔B and B↔A, and tells zones apart', async () => {
    const [a, b, below] = [{ x: -1 }, { x: 0 }, { x: 0, zone: 'cave' }];
    const found = await survey([shuttle(a, b), shuttle(b, a), shuttle(b, below)]);
    expect(found.map(({ kind, agents }) => [kind, agents])).toEqual([
      ['oscillating', [0, 1]],
      ['oscillating', [2]],
    ]);
    expect(formatFindings(found)).toContain('cave (0,0), main (0,0)');
  });
});

describe('circling', () => {
  test('takes 8 moves for each tile', () =>
    holds(between(4, 30), async (tiles) => {
      const walks = (moves) => (tick) => loop(tiles)(Math.max(tick, END - moves));
      expect(await kindOf(walks(8 * tiles))).toBe('circling');
      expect(await kindOf(walks(8 * tiles - 1))).not.toBe('circling');
    }));

  test('takes 5 s, and leaves out the way into the loop', async () => {
    const late = (ticks) => (tick) => (tick > END - ticks ? loop(4)(tick) : { x: tick, y: 1 });
    expect(await survey([late(50)])).toMatchObject([{ kind: 'circling', sinceTick: 351 }]);
    expect((await survey([late(50)]))[0].tiles).toHaveLength(4);
    expect(await kindOf(late(45))).toBe('');
  });

  test('takes one task for 80% of the stretch', () =>
    across(240, [151, 300], async (ticks) => {
      const script = (tick) => ({ ...loop(30)(tick), task: tick < FIRST + ticks ? 'a' : 'b' });
      expect(await kindOf(script)).toBe(ticks >= 240 ? 'circling' : '');
    }));
});

describe('flapping', () => {
  test('takes a change on half the ticks of the last 5 s', () =>
    across(25, [0, 50], async (changes) => {
      const script = (tick) => ({ x: tick, ...flapper(Math.max(tick, END - changes)) });
      expect(await kindOf(script)).toBe(changes >= 25 ? 'flapping' : '');
    }));

  test('says since when, and is over once the agent has recovered', async () => {
    const during = (from, to) => (tick) => ({
      x: tick,
      ...flapper(tick >= from && tick < to ? tick : 0),
    });
    expect(await survey([during(201, 999), during(0, 350)])).toMatchObject([
      { kind: 'flapping', agents: [0], sinceTick: 201, between: ['Idle', 'Nursing'] },
    ]);
  });

  test('is found, as circling is, in a window no longer than the stretch', async () => {
    for (const windowS of [4, 5]) {
      expect(await kinds([flapper, loop(4)], { motion: { windowS } })).toEqual([
        'circling',
        'flapping',
      ]);
    }
  });
});

describe('fruitless', () => {
  /** The hauler goes to and fro over `gap` tiles, and delivers on each trip until tick `until`. */
  const hauler = (gap, until) => (tick) => ({
    x: Math.abs((tick % (2 * gap)) - gap),
    task: tick % (2 * gap) < gap ? 'fetch' : 'deliver',
    work: Math.floor(Math.min(tick, until) / (2 * gap)),
  });

  test('is an agent whose trips have stopped bringing work', async () => {
    expect(await survey([hauler(10, 60)])).toMatchObject([
      { kind: 'fruitless', between: ['deliver', 'fetch'], sinceTick: 75 },
    ]);
    expect(await kindOf(hauler(200, 800), { end: 12_000 })).toBe('fruitless');
  });

  test('is never one that still delivers, however long its trip', () =>
    holds(between(10, 500), between(400, 1500), async (gap, end) => {
      expect(await kindOf(hauler(gap, Infinity), { end })).toBe('');
    }));

  test('is not one that never worked, searches new ground, or has long rested', async () => {
    expect(await kindOf((tick) => ({ ...hauler(10, 0)(tick), work: 5 }))).toBe('');
    const searcher = (tick) => ({ x: tick, work: Math.min(tick, 1) });
    expect(await kindOf(searcher, { end: 2000 })).toBe('');
    const rested = (tick) => ({ ...searcher(tick), still: tick < 3000 });
    expect(await kindOf(rested, { end: 3400 })).toBe('');
  });
});

describe('every motion kind', () => {
  const STUCK = [shuttle({ x: 0 }, { x: 1 }), loop(4), flapper, parked()];
  const changed = (change) =>
    STUCK.map((script, y) => (tick) => change(tick) && { ...script(tick), y, ...change(tick) });
  const ALL = ['oscillating', 'circling', 'flapping', 'stationary'];

  test('spares an agent whose work rose in the window', () =>
    across(FIRST + 1, [1, END], async (rose) => {
      const found = await kinds(changed((tick) => ({ work: tick >= rose ? 1 : 0 })));
      expect(found).toEqual(rose > FIRST ? [] : ALL);
    }));

  test('spares the still and the dead, and not work that falls', async () => {
    expect(await kinds(changed((tick) => ({ still: tick === END })))).toEqual([]);
    expect(await kinds(changed((tick) => tick < END && {}))).toEqual([]);
    expect(await kinds(changed((tick) => ({ work: -tick })))).toEqual(ALL);
  });

  test('does not spare two that push each other off the tile where they are still', async () => {
    const pusher = (id) => (tick) =>
      Math.floor(tick / 10) % 2 === id ? { still: true } : { x: 1 };
    expect(await survey([pusher(0), pusher(1)])).toMatchObject([
      { kind: 'oscillating', agents: [0, 1] },
    ]);
  });

  test('spares a guard or a patrol that was just relieved', async () => {
    const relieved = changed((tick) => ({ still: tick < END - 10 }));
    expect(await kinds(relieved.toSpliced(2, 1))).toEqual([]);
  });

  test('gives an agent the first kind that fits, and lists the kinds in order', async () => {
    const mostly = (tick) => ({ task: tick > END - 30 && tick % 2 ? 'b' : 'a' });
    const scripts = [
      ...Array(5).fill((tick) => ({ x: tick - END, y: 1 })),
      parked({ y: 2 }),
      (tick) => ({ ...flapper(tick), y: 3 }),
      (tick) => ({ ...loop(4)(tick), ...mostly(tick), y: 4 }),
      (tick) => ({ ...loop(2)(tick), ...mostly(tick), y: 5 }),
      parked({ y: 6, still: true }),
    ];
    const tileAt = (_, y) => (y === 6 ? 'Solid' : 'Open');
    const terrain = () => ({ width: 9, height: 9, tileAt, blocked: ['Solid'] });
    expect(
      (await survey(scripts, { terrain })).map(({ kind, agents }) => `${kind} ${agents}`),
    ).toEqual([
      'blocked 9',
      'oscillating 8',
      'circling 7',
      'flapping 6',
      'stationary 5',
      'cluster 0,1,2,3,4',
    ]);
  });

  test('asks for the agents on every tick of the window, and four times a window before it', async () => {
    const asked = new Set();
    await survey([(tick) => asked.add(tick) && {}]);
    expect([[...asked].slice(0, 3), asked.size]).toEqual([[0, 75, FIRST], 302]);
  });
});

describe('one state', () => {
  test('has a cluster from 5 of one team', () =>
    across(5, [1, 9], async (size) => {
      const team = (name, count) => Array(count).fill(parked({ team: name }));
      const found = await kinds([...team('red', size), ...team('blue', 4)], { end: 0 });
      expect(found).toEqual(size >= 5 ? ['cluster'] : []);
    }));

  test('groups the blocked by tile kind, across zones', async () => {
    const tileAt = (x) => ['Open', 'Solid', 'Marked'][x];
    const terrain = () => ({ width: 3, height: 1, tileAt, blocked: ['Solid', 'Marked'] });
    const places = [
      [2, 'a'],
      [1, 'a'],
      [1, 'b'],
      [1, 'b'],
      [0, 'a'],
      [-1, 'a'],
    ];
    const found = await survey(
      places.map(([x, zone]) => parked({ x, zone })),
      { terrain, end: 0 },
    );
    expect(found).toMatchObject([
      {
        tileKind: 'Solid',
        agents: [1, 2, 3],
        zone: 'b',
        elsewhere: [{ zone: 'a', tiles: [[1, 0]] }],
      },
      { tileKind: 'Marked', agents: [0], zone: 'a', tiles: [[2, 0]] },
      { kind: 'outside', agents: [5], zone: 'a', tiles: [[-1, 0]] },
    ]);
  });

  test("is outside just past each edge, wherever the map's origin is", () =>
    holds(between(-9, 9), between(-9, 9), async (left, top) => {
      const tileAt = (x, y) => (x === left && y === top ? 'Solid' : 'Open');
      const terrain = () => ({
        width: 3,
        height: 2,
        origin: [left, top],
        tileAt,
        blocked: ['Solid'],
      });
      const offsets = [
        [0, 0],
        [2, 1],
        [-1, 0],
        [3, 0],
        [0, -1],
        [0, 2],
      ];
      const scripts = offsets.map(([x, y]) => parked({ x: left + x, y: top + y }));
      expect(await survey(scripts, { terrain, end: 0 })).toMatchObject([
        { kind: 'blocked', agents: [0] },
        { kind: 'outside', agents: [2, 3, 4, 5] },
      ]);
    }));

  test('has no cluster of agents that are steadily still', async () => {
    const pile = (still) => Array(5).fill((tick) => ({ still: still(tick) }));
    expect(await kinds(pile((tick) => tick > 200))).toEqual([]);
    expect(await kinds(pile((tick) => tick % 2 === 0))).toEqual(['stationary', 'cluster']);
  });

  test('labels a finding with its dominant task', async () => {
    const tasks = [...Array(4).fill('Idle'), ...Array(12).fill('Fighting'), 'Digging', 'Digging'];
    const [found] = await survey(
      tasks.map((task) => parked({ task })),
      { end: 0 },
    );
    expect(describeTask(found)).toBe('Fighting (12/18, +2 others)');
  });
});

const one = { id: 1, x: 0, y: 0 };
const map = { width: 1, height: 1, blocked: ['Solid'] };
test.each([
  [{ agents: () => undefined }, /: agents\(\) returned .*a list of \{ id, x, y \}/],
  [{ agents: () => [one, null] }, /null at 1, which must be an object/],
  [{ agents: () => [{ x: 0, y: 0 }] }, /at 0\.id, which must be text or a number/],
  [{ agents: () => [{ ...one, y: Number.NaN }] }, /NaN at 0\.y, which must be a finite number/],
  [{ agents: () => [{ ...one, task: {} }] }, /at 0\.task, which must be text/],
  [{ agents: () => [{ ...one, work: '3' }] }, /at 0\.work, which must be a number/],
  [{ agents: () => [one, one] }, /the id 1 twice/],
  [{ terrain: () => ({ ...map, tileAt: String, origin: [0.5, 0] }) }, /origin.*whole numbers/],
  [{ terrain: () => map }, /: terrain\(\) returned .*tileAt\(x, y\)/],
  [{ terrain: () => ({ ...map, tileAt: () => 3 }) }, /tileAt\(0, 0\) returned 3.*as text/],
])('a broken hook is named with what it should return: %#', async (hooks, message) => {
  expect(await survey([parked()], { ...hooks, end: 1 })).toMatch(message);
});

describe('a scan', () => {
  const finding = (task, agents, kind = 'stationary') => ({ kind, task, agents });

  test.each([
    ['stay together', (_, tick) => ({ x: tick }), ['cluster']],
    ['only pass each other', (id, tick) => ({ x: id * (tick - 20) }), []],
    ['work', (_, tick) => ({ x: 0, work: tick }), []],
  ])('judges five on one tile that %s', async (_, script, expected) => {
    const observer = scanRun({ settings: mergeMotion(), changed: {} });
    const game = {
      create: () => ({ tick: 0 }),
      tick: (world) => void world.tick++,
      status: () => ({}),
      save: (world) => world,
      agents: ({ tick }) => [0, 1, 2, 3, 4].map((id) => ({ id, y: 0, ...script(id, tick) })),
    };
    await playInProcess(game, { stop: { atTick: 20 }, observers: [observer] });
    expect(observer.result().findings.map(({ kind }) => kind)).toEqual(expected);
  });

  test('keeps news only, and has room for a new kind after many repeats', () => {
    const scan = { findings: [], dropped: 0 };
    const keep = keepNewFindings(scan);
    for (let id = 0; id < 100; id++) keep(id, [finding('a', [0]), finding('a', [id])]);
    keep(100, [finding('a', [0], 'circling')]);
    expect([scan.findings.length, scan.dropped]).toEqual([21, 80]);
    expect(scan.findings.at(-1)).toMatchObject({ kind: 'circling', tick: 100 });
    for (let id = 0; id < 100; id++) keep(id, [finding(`task ${id}`, [0])]);
    expect(scan.findings).toHaveLength(60);
    keep(101, [finding('a', [0], 'jam')]);
    expect(scan.findings.at(-1).kind).toBe('jam');
  });

  test('is summed up alike in any order', () => {
    const found = fc.record({
      kind: fc.constantFrom('circling', 'cluster'),
      task: fc.oneof(fc.constantFrom('a', null), between(0, 5000).map(String)),
      agents: fc.constantFrom([1], [1, 2]),
      tick: between(1, 2),
    });
    const scan = fc.record({
      findings: fc.array(found, { minLength: 50, maxLength: 60 }),
      error: fc.constantFrom(undefined, 'x', 'y'),
    });
    const sum = (records) => {
      const tally = new FindingTally();
      for (const record of records) tally.add(record);
      return tally.summarize();
    };
    const property = fc.property(fc.array(scan, { minLength: 50, maxLength: 60 }), (scans) => {
      const records = scans.map((it, seed) => ({ id: `r${seed}`, seed, scan: it }));
      const summary = sum(records);
      expect(sum(records.toReversed())).toEqual(summary);
      const [{ kind, task, runs }] = summary.findings;
      const having = scans.filter((it) =>
        it.findings.some((f) => f.kind === kind && f.task === task),
      );
      expect([kind, runs]).toEqual(['circling', having.length]);
    });
    check(property, 5);
  });
});
