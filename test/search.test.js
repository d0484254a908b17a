import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Branch } from '../src/play/search/routes.ts';
import { SeedRota } from '../src/play/search/seed-rota.ts';
import { shortcutTo } from '../src/play/search/shortcut.ts';
import { StateIndex } from '../src/play/search/state-index.ts';
import { browserTest } from './support/browser.js';
import { game, project } from './support/project.js';

/** A lock of 14 turns, in which a wrong one starts it anew. Random play opens it once in 4 ** 14 tries. */
const lock = (more = '', onTurn = '', prelude = '') =>
  game(
    `create: () => ({ at: 0, clock: 0 }),
    limits: { overallTimeoutS: 60, hangTimeoutS: 0.3 },
    moves: () => [0, 1, 2, 3],
    tick(world, [move]) {
      world.clock++;
      ${onTurn}
      if (move !== undefined) world.at = move === (world.at * world.at + world.at) % 7 % 4 ? world.at + 1 : 0;
    },
    status: (world) => (world.at === 14 ? { outcome: 'won' } : {}),
    ${more}`,
    prelude,
  );
const LOAD = 'load: (saved) => saved,';

async function search(source, words = '--ticks 60000 --stop-at win seed=1 concurrent=1') {
  return (await project(source).json(`explore ${words}`)).json;
}

test('with no hint it opens a lock, by a load that agrees, and by replay where one does not', async () => {
  const loading = await search(lock(LOAD));
  expect(loading).toMatchObject({ won: { inputs: 14 }, loadDisagreed: false, unconfirmed: [] });
  expect(loading.returns.load).toBeGreaterThan(loading.returns.replay);

  const wrong = await search(lock('load: (saved) => ({ ...saved, at: 13, clock: 0 }),'));
  expect(wrong).toMatchObject({ won: { inputs: 14 }, loadDisagreed: true, unconfirmed: [] });
  expect(wrong.returns.load).toBe(0);
});

test('a loaded state is held to the limits that its route has used up, and every tick counts', async () => {
  // A run ends as stalled at tick 12, before any route could open the lock.
  const source = lock(
    `${LOAD} limits: { stallGraceS: 12 },
    status: (world) => ({ stalled: 'always', outcome: world.at === 14 ? 'won' : undefined }),`,
    "process.calls = (process.calls ?? 0) + 1; if (world.clock > 12 || process.calls > 9000) throw new Error('too far');",
  );
  const found = await search(source, '--ticks 9000 seed=1 concurrent=1');
  expect(found).toMatchObject({ ticks: 9000, won: null, faults: [], unconfirmed: [] });
  expect(found.returns.load).toBeGreaterThan(0);
});

test('it goes on past a hang and a silent death, to the win behind them', async () => {
  const traps = `if (world.at === 4 && move === 0) for (;;);
    if (world.at === 8 && move === 0) process.kill(process.pid, 'SIGKILL');`;
  const found = await search(lock(LOAD, traps));
  expect(found.faults.map(({ kind }) => kind).sort()).toEqual(['exit', 'hang']);
  expect(found.won).toMatchObject({ inputs: 14 });
});

test("a game with no moves is searched with its bot's inputs, from late in its play, on many seeds", async () => {
  const source = game(`create: () => ({ floor: 0 }),
    bot: () => (world) => [world.floor === 2 ? 'leap' : 'step'],
    tick(world, [move]) {
      if (move === 'leap' && world.floor >= 295) throw new Error('too high to leap');
      if (move === 'step' || world.floor === 2) world.floor++;
      else if (move) world.floor = 0;
    },
    status: (world) => (world.floor >= 300 ? { outcome: 'lost' } : {}),
    ${LOAD}`);
  const found = await search(source, '--ticks 40000 concurrent=2');
  expect(found.faults).toMatchObject([{ message: 'Error: too high to leap' }]);
  expect(found.seeds.length).toBeGreaterThan(2);
});

test('a place stands for the state, and a large state is seldom saved', async () => {
  const source = lock(
    `place: (world) => world.at,
    save(world) {
      if ((process.saves = (process.saves ?? 0) + 1) > 1500) throw new Error('saved too often');
      return { ...world, map: Array.from({ length: 9000 }, (_, at) => at * world.clock) };
    },
    status: (world) => (world.at === 14 ? { outcome: 'lost' } : {}),`,
  );
  const found = await search(source, '--ticks 8000 seed=1 concurrent=1');
  expect(found).toMatchObject({ faults: [], unconfirmed: [] });
  expect(found.states).toBeGreaterThan(5);
  expect(found.states).toBeLessThan(30);
});

browserTest('a page is searched with its usual keys, which go down and come up again', async () => {
  const page = `<!doctype html><p id="at"></p><script>
    let presses = 0;
    onkeyup = () => { at.textContent = 'pressed ' + ++presses; };
  </script>`;
  const words = '--game index.html --ticks 2000 seed=1 concurrent=1';
  const found = await search({ 'index.html': page }, words);
  expect(found).toMatchObject({ ticks: 2000, faults: [], unconfirmed: [] });
  expect(found.states).toBeGreaterThan(15);
});

const pointOf = (branch, tick, before) => ({
  ...{ branch, tick, before, gains: [], risk: 0, timeLeft: 1, milestones: [] },
});

test('a seed that soon ends each process does not keep the others waiting', () => {
  const played = new Set();
  for (let [life, seeds] = [0, [1, 2, 3]]; life < 3; life++) {
    const rota = new SeedRota(seeds, 300 * life, (seed) => ({ seed, ticks: 0 }));
    for (let play = 0; play < 3; play++) {
      const state = rota.next();
      played.add(state.seed);
      rota.charge(state, 100);
    }
    ({ seeds } = rota);
    expect(seeds[0]).toBe(1);
  }
  expect([...played]).toEqual([1, 2, 3]);
});

test('a shortcut over a tree of branches leads to the same place, and visits none twice', () => {
  const walks = fc.array(fc.array(fc.constantFrom(-1, 1), { minLength: 2 }), { minLength: 1 });
  const check = (parts) => {
    const root = pointOf(new Branch(), 0);
    let [point, x] = [root, 0];
    for (const steps of parts) {
      const branch = new Branch(point);
      let at = x;
      for (const [index, step] of steps.entries()) {
        branch.looks.ticks.push(point.tick + index);
        branch.looks.cells.push(at);
        branch.log.ticks.push(point.tick + index);
        branch.log.inputs.push(step);
        // The next branch leaves this one before its last step.
        [x, at] = [at, at + step];
      }
      point = pointOf(branch, point.tick + steps.length - 1, point);
    }
    const shortcut = shortcutTo(point, root);
    if (Math.abs(x) < 0.85 * point.tick) expect(shortcut.endTick).toBe(Math.abs(x));
    if (!shortcut) return;
    const { start, log } = shortcut;
    const steps = [...start.branch.logBetween(0, start.tick).inputs, ...log.inputs];
    expect(steps).toEqual(Array(Math.abs(x)).fill(Math.sign(x)));
  };
  fc.assert(fc.property(walks, check), { seed: 1 });
});

test('an index gives its least visited state, and halving keeps the less visited half', () => {
  const check = (visits) => {
    const index = new StateIndex(0);
    for (const key of visits.keys()) index.add(key, pointOf(), 0);
    for (const [key, entry] of index.entries) entry.visits = visits[key];
    const sorted = visits.toSorted((a, b) => a - b);
    expect(index.first().visits).toBe(sorted[0]);
    index.halve();
    const kept = [...index.entries.values()].map((entry) => entry.visits).sort((a, b) => a - b);
    expect(kept).toEqual(sorted.slice(0, Math.ceil(visits.length / 2)));
  };
  fc.assert(fc.property(fc.array(fc.nat(50), { minLength: 1 }), check), { seed: 1 });
});
