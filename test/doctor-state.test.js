// What a load loses, what a state cannot show, and what a game reports beside its state.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { WorldComparison } from '../src/runtimes/node/doctor/world-comparison.ts';
import { LOAD, lasting, runDoctor } from './support/doctor.js';
import { game } from './support/project.js';
import { check } from './support/seeded.js';

describe('names what a load lost, ahead of the damage', () => {
  const late = (world, effect, hooks) =>
    game(`create: ({ seed }) => ({ seed, count: 0, score: 0, ${world} }), ${lasting(60)}
      tick(w) { if (++w.count === 59) { ${effect} } }, ${hooks}`);
  const UNITS = 'units: [{ id: 0, side: 1 }, { id: 1, side: 1 }]';

  it.each([
    [
      'a field that save leaves out, among caches that do no harm',
      late(
        `a: [1], b: { c: 2 }, ${UNITS}, z: new Map([[1, 2]])`,
        'w.score = w.units[1].side;',
        `save: ({ seed, count, score, units }) => ({ seed, count, score, ids: units.map((u) => u.id) }),
        load: ({ ids, ...rest }) => ({ ...rest, units: ids.map((id) => ({ id, side: 1 - id })) }),`,
      ),
      { path: 'units.1.side', expected: 1, actual: 0, differences: [{}] },
    ],
    [
      'a link that became a copy',
      game(`create({ seed }) { const hero = { hp: 9 }; return { seed, count: 0, hero, target: hero }; },
        ${lasting(60)} tick(w) { if (++w.count === 59) w.target.hp--; }, ${LOAD}`),
      { path: 'target', expected: '(same as hero)' },
    ],
    [
      'a field of frozen data',
      late(
        'rules: Object.freeze({ bonus: 4 })',
        'w.score = w.rules.bonus;',
        'save: ({ rules, ...rest }) => rest, load: (s) => ({ ...s, rules: Object.freeze({ bonus: 0 }) }),',
      ),
      { path: 'rules.bonus', expected: 4, actual: 0 },
    ],
    [
      'a field whose lack crashes the game',
      late(UNITS, 'w.score = w.units.length;', `save: ({ units, ...rest }) => rest, ${LOAD}`),
      { path: 'units' },
    ],
  ])('%s', async (_, source, found) => {
    const { faults } = await runDoctor(source);
    expect(faults).toMatchObject([{ kind: 'save_incomplete', ...found }]);
    expect(faults[0].tick).toBe(faults[0].loadedAt);
    expect(faults[0].damage.tick).toBeGreaterThanOrEqual(58);
  });

  it('a timer that was pending', async () => {
    const { faults } = await runDoctor(
      game(`create({ seed }) { const w = { seed, count: 0 }; setTimeout(() => { w.rung = true; }, 9500); return w; },
        ${LOAD}`),
    );
    expect(faults).toMatchObject([{ kind: 'save_incomplete', path: 'rung', lostIn: 'timers' }]);
  });
});

it('a world equals its loaded copy once every lost field is put back', () => {
  const value = fc.anything({ withMap: true, withSet: true, withTypedArray: true, maxDepth: 3 });
  check(
    fc.property(value, value, (original, loaded) => {
      const [expected, twin] = [structuredClone(original), structuredClone(original)];
      expect(new WorldComparison(expected, twin).fields).toEqual([]);
      const comparison = new WorldComparison(twin, structuredClone(loaded));
      const restored = comparison.restore(comparison.fields.map(({ pattern }) => pattern));
      expect(new WorldComparison(expected, restored).fields).toEqual([]);
    }),
  );
});

it('notes the values that JSON would lose, but for those in ignore', async () => {
  const { faults, notes } = await runDoctor(
    game(`create: ({ seed }) => ({ seed, count: 0, seen: new Set(), lamps: [{ oil: 1 }, { oil: 2 }],
        id: 1n, debug: NaN, zero: -0, day: new Date(0) }),
      tick(w) { if (++w.count === 10) w.lamps[1].oil = Infinity; }, ignore: ['debug'],`),
  );
  expect(faults).toEqual([]);
  expect(notes[0]).toEqual({
    kind: 'json_loss',
    paths: ['lamps.*.oil', 'id', 'seen'],
    message: expect.stringContaining('`lamps.*.oil` (Infinity)'),
  });
});

it('names what a state cannot show, and nothing in a plain game', async () => {
  const [{ faults, notes }, plain] = await Promise.all([
    runDoctor(
      game(
        `create({ seed }) {
          const hero = new Hero();
          health.set(hero, 5);
          return { seed, count: 0, hero, heap: new WebAssembly.Memory({ initial: 0 }), body: { __wbg_ptr: 8 } };
        },
        save: ({ seed, count, hero }) => ({ seed, count, hero }), ignore: ['hero.#age'],`,
        `const health = new WeakMap();
        new WeakMap().set(health, 'no part of the world');
        await WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
        class Hero { #met = new WeakSet(); #age = 1; [Symbol('mood')] = 2; }`,
      ),
    ),
    runDoctor(game(`create: ({ seed }) => ({ count: 0, random: createRandom(seed), list: [1] }),`)),
  ]);
  expect(faults).toEqual([]);
  const [{ kind, paths, message }] = notes;
  expect(kind).toBe('unseen_state');
  expect(paths).toEqual(['heap', 'body', 'hero.#met', 'hero.Symbol(mood)']);
  expect(message).toMatch(
    /WebAssembly that starts at runback\.game\.ts:4:.*WeakMap at runback\.game\.ts:\d+/,
  );
  expect(plain.notes.filter((note) => note.kind !== 'not_checked')).toEqual([]);
});

describe('compares what the game reports, where the saved state agrees', () => {
  const unsaved = (hooks) =>
    game(
      `tick(w, _, { emit }) { w.luck = ++w.count === 4 ? randomInt(2 ** 40) : 0; w.tell?.(emit); },
      save: ({ seed, count }) => ({ seed, count }), ${hooks}`,
      `import { randomInt } from 'node:crypto';`,
    );

  it.each([
    ['status.progress', `status: (w) => ({ progress: w.luck, ...counter.status(w) }),`],
    ['metrics.luck', 'metrics: (w) => ({ luck: w.luck }),'],
    [
      'events.0.data',
      `create: ({ seed }) => ({ seed, count: 0, tell(emit) { emit('luck', this.luck); } }),`,
    ],
  ])('%s', async (path, hooks) => {
    const { faults } = await runDoctor(unsaved(hooks));
    expect(faults).toMatchObject([{ kind: 'unseeded', tick: 4, path, reported: true }]);
  });

  it('after a load too', async () => {
    const reporting = (save) =>
      game(`create: ({ seed }) => ({ seed, count: 0, name: 'Ada' }), ${LOAD} ${save}
        tick(w, _, { emit }) { if (++w.count % 2 === 0) emit('greet', w.name); },
        status: (w) => ({ state: w.count < 5 ? 'early' : 'late', ...counter.status(w) }),
        metrics: (w) => ({ count: w.count }),`);
    const [faulty, sound] = await Promise.all(
      ['save: ({ name, ...rest }) => rest,', ''].map((save) => runDoctor(reporting(save))),
    );
    expect(faulty.faults).toMatchObject([{ kind: 'save_incomplete', path: 'name' }]);
    expect(sound.faults).toEqual([]);
  });
});

it('finds chance that reaches only a private field', async () => {
  const { faults } = await runDoctor(
    game(
      `create: ({ seed }) => ({ seed, count: 0, pet: new Pet() }), tick(w) { w.count++; w.pet.name(); },`,
      'class Pet { #id; name() { this.#id = crypto.randomUUID(); } }',
    ),
  );
  expect(faults).toMatchObject([{ kind: 'unseeded', tick: 1, path: 'pet.#id' }]);
});
