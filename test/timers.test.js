import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimerQueue } from '../src/play/time/timer-queue.ts';
import { played } from './support/expect.js';
import { game, project } from './support/project.js';
import { comparable, expectReplays, playPlan } from './support/runs.js';
import { check } from './support/seeded.js';

const PROMISES = `import { setTimeout as sleep, setInterval as every } from 'node:timers/promises';`;

/** Ten ticks of 100 ms. `note(name)` logs the first tick whose status sees it, and the time. */
const noting = (create, hooks = '', prelude = '') =>
  game(
    `ticksPerSecond: 10,
     async create({ seed }) {
       const world = { seed, count: 0, notes: [] };
       const note = (name) => world.notes.push([name, world.count, Math.floor(performance.now())]);
       ${create}
       return world;
     },
     diagnostics: (world) => world.notes,
     ${hooks}`,
    `${PROMISES}\n${prelude}`,
  );

test('every kind of timer fires in order, at the tick at which it is due', async () => {
  const folder = project(
    noting(
      `setTimeout(note, 250, 'timeout');
       timers.setTimeout(() => { note('outer'); setTimeout(note, 30, 'inner'); }, 210);
       const interval = setInterval(() => { note('interval'); if (world.count > 7) clearInterval(+interval); }, 400);
       setTimeout(note, 0, 'zero');
       setImmediate(note, 'immediate');
       requestAnimationFrame(() => { note('frame'); requestAnimationFrame(() => note('next frame')); });
       cancelAnimationFrame(requestAnimationFrame(() => note('cancelled')));
       sleep(500).then(() => note('slept')).then(() => sleep(5)).then(() => note('slept again'));
       setTimeout(note, 510, 'after both');
       sleep(900, 0, { signal: AbortSignal.timeout(650) }).catch((error) => note(error.name));
       promisify(setTimeout)(700).then(() => note('promisified'));
       (async () => { for await (const name of every(450, 'iterated')) note(name); })();
       const pushedBack = setTimeout(note, 600, 'refreshed').unref();
       setTimeout(() => pushedBack.refresh(), 350);
       setTimeout(note, 1001, 'too late');`,
      '',
      `import timers from 'node:timers'; import { promisify } from 'node:util';`,
    ),
  );
  const run = await played(folder);
  expect(run.diagnostics).toEqual([
    ['immediate', 1, 0],
    ['zero', 1, 0],
    ['frame', 1, 100],
    ['next frame', 2, 200],
    ['outer', 3, 210],
    ['inner', 3, 240],
    ['timeout', 3, 250],
    ['interval', 4, 400],
    ['iterated', 5, 450],
    ['slept', 5, 500],
    ['slept again', 6, 505],
    ['after both', 6, 510],
    ['AbortError', 7, 650],
    ['promisified', 7, 700],
    ['interval', 8, 800],
    ['iterated', 9, 900],
    ['refreshed', 10, 950],
  ]);
  await expectReplays(folder, run);
  expect((await played(folder, '--pace 20')).stateHash).toBe(run.stateHash);
});

test('a plan has one rate at any pace, and no run sees the timers or ids of another', async () => {
  const folder = project(
    game(`
      ticksPerSecond: 20,
      create({ seed }) {
        const world = { count: 0, health: seed };
        world.burn = setInterval(() => { world.health -= 2; }, 200);
        return world;
      },
      status: ({ health, count }) => (health <= 0 ? { outcome: 'lost' } : count >= 10 ? { outcome: 'won' } : {}),
      diagnostics: (world) => +world.burn,`),
  );
  const fast = await playPlan(folder, 'total=8 concurrent=1');
  expect(fast.json).toMatchObject({ successes: 4, warnings: [] });
  expect(fast.records.map(({ diagnostics }) => diagnostics)).toEqual(Array(8).fill(1));
  expect(comparable((await playPlan(folder, 'total=8 --pace 40')).records)).toEqual(
    comparable(fast.records),
  );
});

test("a game's own promises settle at the same ticks at any pace", async () => {
  const chain = `if (world.count++ === 0) (async () => { for (let hop = 0; hop < 5; hop++) await null; world.notes.push(world.count); })();`;
  const folder = project(noting('', `tick(world) { ${chain} },`));
  const { diagnostics } = await played(folder);
  expect(diagnostics).toHaveLength(1);
  expect((await played(folder, '--pace 5')).diagnostics).toEqual(diagnostics);
});

test('a frame comes once a tick, and timers with no delay cannot hold up a tick', async () => {
  const folder = project(
    game(`
      ticksPerSecond: 60,
      create() {
        const world = { count: 0, frames: 0, polls: 0, chained: 0 };
        const frame = () => { world.frames++; requestAnimationFrame(frame); };
        requestAnimationFrame(frame);
        setInterval(() => world.polls++, 0);
        const chain = () => { world.chained++; setImmediate(chain); };
        setImmediate(chain);
        return world;
      },
      status: ({ count }) => (count >= 120 ? { outcome: 'won' } : {}),
      diagnostics: (world) => world,`),
  );
  const { diagnostics } = await played(folder);
  expect(diagnostics).toEqual({ count: 120, frames: 120, polls: 2001, chained: 2001 });
});

test('a module and a hook that await an hour return at once, and the clock goes on from there', async () => {
  const folder = project(
    noting(
      `setTimeout(note, 3_600_150, 'later');
       await sleep(3_600_000);
       note('woke');`,
      `async tick(world) { await sleep(world.count === 4 ? 250 : 10); if (++world.count === 10) world.notes.push(Math.floor(performance.now())); },`,
      'await sleep(3_600_000);',
    ),
  );
  const run = await played(folder, 'hangTimeoutS=5');
  expect(run.diagnostics).toEqual([['woke', 0, 3_600_000], ['later', 2, 3_600_150], 3_601_060]);
  await expectReplays(folder, run);
});

test('a timeout never overtakes a read, a compilation or a thread', async () => {
  const folder = project(
    noting(
      `const race = (name, work) => Promise.race([work, sleep(60_000, 'late')]).then((it) => note(it === 'late' ? it : name));
       await race('read', readFile(process.execPath));
       await race('compiled', WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));
       await race('answered', once(new Worker('setTimeout(() => {}, 100)', { eval: true }), 'exit'));`,
      '',
      `import { readFile } from 'node:fs/promises'; import { once } from 'node:events'; import { Worker } from 'node:worker_threads';`,
    ),
  );
  const { diagnostics } = await played(folder);
  expect(diagnostics).toEqual(['read', 'compiled', 'answered'].map((name) => [name, 0, 0]));
});

test("a bot's timers fire for the bot, and change nothing in the world", async () => {
  const source = (bot) =>
    noting(
      `setInterval(() => note(+setTimeout(() => {}) + Math.random()), 300);`,
      `bot() { ${bot} }, tick(world, inputs) { world.count++; world.notes.push(inputs); },`,
    );
  const timed = project(
    source(`let rings = 0;
      setInterval(() => { rings++; Math.random(); }, 200);
      return async (_world, tick) => { if (tick === 9) await sleep(5000); return [tick === 9 ? 4 : rings]; };`),
  );
  const run = await played(timed);
  const counted = await played(project(source('return (_world, tick) => [Math.floor(tick / 2)];')));
  expect(run.diagnostics).toEqual(counted.diagnostics);
  await expectReplays(timed, run);
});

test('an error in a timer is a crash at its tick, which replays', async () => {
  const folder = project(noting(`setTimeout(function ring() { throw new Error('bell'); }, 450);`));
  const { json } = await folder.json('start seed=1');
  expect(json).toMatchObject({ verdict: 'crashed', fault: { hook: 'tick', tick: 4 } });
  expect(json.reason).toMatch(/Error: bell\n +at (Timeout\.)?ring \(runback.game.ts/);
  await expectReplays(folder, json);
});

test('a queue gives its timers by due time, whatever was set, moved or cleared', () => {
  const step = fc.tuple(fc.nat(30), fc.option(fc.nat(20), { freq: 2 }));
  check(
    fc.property(fc.array(step, { maxLength: 400, size: 'max' }), (steps) => {
      const queue = new TimerQueue();
      const model = new Map();
      for (const [id, dueMs] of steps) {
        model.delete(id);
        if (dueMs === null) queue.delete(id);
        else {
          queue.set({ id, immediate: false }, dueMs);
          model.set(id, dueMs);
        }
      }
      const given = [];
      for (let first = queue.peek(); first; first = queue.peek()) {
        given.push([first.timer.id, first.dueMs]);
        queue.delete(first.timer.id);
      }
      expect(given).toEqual([...model].sort(([, a], [, b]) => a - b));
    }),
    100,
  );
});
