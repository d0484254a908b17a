import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isExact, mergeSort, moveLastBit } from '../src/runtimes/node/doctor/perturbations.ts';
import { game, project, REPO, USER_ENV } from './support/project.js';
import { check } from './support/seeded.js';

/** A game whose tick runs `body`. The line to blame ends in `// here`. */
const ticking = (body, { prelude = '', hooks = '' } = {}) =>
  game(
    `tick: async (world, inputs, { tick }) => {\nworld.count++;\n${body}\n},\n${hooks}`,
    prelude,
  );

/** Checks one seed of each game, in one process. */
async function runDoctor(sources, files = {}) {
  const games = Object.entries(sources).map(([name, text]) => [`${name}.ts`, text]);
  const { dir } = project({
    ...files,
    ...Object.fromEntries(games),
    'run-doctor.mjs': `import { doctor } from '${pathToFileURL(join(REPO, 'dist/node.js'))}';
      const results = {};
      for (const name of ${JSON.stringify(Object.keys(sources))}) {
        results[name] = await doctor({ game: name + '.ts', seed: 1, total: 1 });
      }
      console.log(JSON.stringify(results));`,
  });
  const run = promisify(execFile)(process.execPath, ['run-doctor.mjs'], {
    cwd: dir,
    env: USER_ENV,
  });
  const results = JSON.parse((await run).stdout);
  const here = (name) => {
    const line = sources[name].split('\n').findIndex((text) => text.endsWith('// here')) + 1;
    return expect.stringMatching(new RegExp(`^${name}\\.ts:${line}:\\d+$`));
  };
  return { results, here };
}

const DICE = {
  'node_modules/dice/index.js': `exports.roll = () => Math.random();
    exports.heading = (angle) => [Math.sin(angle), Math.cos(angle)];`,
};

test('each warning names the call that matters, its first tick and its field', async () => {
  const { results, here } = await runDoctor(
    {
      random: ticking(
        `for (let i = 0; i < 300; i++) Math.random();
        if (tick === 6) world.loot = roll(); // here
        Math.random();`,
        { prelude: `import { roll } from 'dice';` },
      ),
      atLoad: ticking('if (tick === 2) world.luck = LUCK;', {
        prelude: 'Math.random();\nconst LUCK = Math.random(); // here',
      }),
      date: ticking(`performance.now();
        if (tick === 3) world.day = new Date().getUTCMonth(); // here
        Date.now();`),
      budget: ticking(`const start = performance.now();
        for (world.work = 0; performance.now() - start < 2; ) world.work++; // here`),
      frameGate: ticking(
        `const now = Date.now(); // here
        if (now - world.last < 10) return;
        [world.last, world.drawn] = [now, tick];`,
        { hooks: `ticksPerSecond: 60, ignore: ['last'],` },
      ),
      longFrame: ticking(
        `const now = performance.now(); // here
        if (tick === 3 && now - world.last > 250) world.skipped = true;
        world.last = now;`,
        { hooks: `ticksPerSecond: 60, ignore: ['last'],` },
      ),
      collation: ticking(`'a'.localeCompare('b');
        if (tick === 2) [world.first] = ['Zoo', 'Äng'].sort((a, b) => a.localeCompare(b)); // here`),
      capitals: ticking(`if (tick === 2) world.key = 'item'.toLocaleUpperCase(); // here`),
      format: ticking('if (tick === 1) world.label = money.format(1234.5);', {
        prelude: 'const money = new Intl.NumberFormat(); // here',
      }),
      hour: ticking('if (tick === 4) world.hour = new Date(86_400_000).getHours(); // here'),
      midnight: ticking('if (tick === 4) world.due = +new Date(2030, 0, 1); // here'),
      sine: ticking(
        `world.rounded = Math.round(sin(tick) * 100);
        if (tick === 5) world.x = sin(tick); // here`,
        { prelude: 'const { sin } = Math;' },
      ),
      heading: ticking('if (tick === 1) world.way = heading(0.3); // here', {
        prelude: `import { heading } from 'dice';`,
      }),
      selfTest: ticking('if (tick === 2) world.x = Math.exp(0.5); // here', {
        prelude: `if (Math.exp(2) !== ${Math.exp(2)}) throw new Error('unsupported engine');`,
      }),
      // Only a move towards zero crosses the whole number.
      floored: ticking(
        'if (tick === 1) world.level = Math.floor(Math.log(7.38905609893065)); // here',
      ),
      shuffle: ticking(
        `world.sorted = [3, 1, 2].sort((a, b) => a - b);
        const random = createRandom(world.seed, 'deck');
        if (tick === 7) world.deck = [1, 2, 3, 4, 5, 6].toSorted(() => random.next() - 0.5); // here`,
      ),
    },
    DICE,
  );
  const expected = {
    random: {
      kind: 'ambient_random',
      tick: 7,
      path: 'loot',
      advice: expect.stringContaining('point Math.random at it'),
      librarySite: expect.stringMatching(/^node_modules\/dice\/index\.js:1:/),
    },
    atLoad: { kind: 'ambient_random', tick: 3, path: 'luck' },
    date: { kind: 'ambient_clock', tick: 4, path: 'day' },
    budget: { kind: 'ambient_clock', tick: 1, path: 'work' },
    frameGate: { kind: 'ambient_clock', path: 'drawn' },
    longFrame: { kind: 'ambient_clock', tick: 4, path: 'skipped' },
    collation: { kind: 'ambient_locale', tick: 3, expected: 'Äng', actual: 'Zoo', tried: 'sv-SE' },
    capitals: { kind: 'ambient_locale', actual: 'İTEM', tried: 'tr-TR' },
    format: { kind: 'ambient_locale', tick: 2, path: 'label' },
    hour: { kind: 'ambient_time_zone', tick: 5, expected: 0, actual: 12 },
    midnight: { kind: 'ambient_time_zone', tick: 5, path: 'due' },
    sine: { kind: 'engine_dependent', call: 'Math.sin', tick: 6, path: 'x' },
    heading: { call: 'Math.sin', advice: expect.stringContaining('same goes for Math.cos()') },
    selfTest: { kind: 'engine_dependent', call: 'Math.exp', tick: 3, path: 'x' },
    floored: { kind: 'engine_dependent', call: 'Math.log', tick: 2, expected: 2, actual: 1 },
    shuffle: { kind: 'engine_dependent', call: 'sort', tick: 8 },
  };
  for (const [name, warning] of Object.entries(expected)) {
    expect(results[name], name).toMatchObject({
      faults: [],
      warnings: [{ ...warning, site: here(name) }],
    });
  }
}, 120_000);

test('every function that ECMAScript approximates is perturbed', async () => {
  const exact =
    'abs ceil clz32 f16round floor fround imul max min random round sign sqrt sumPrecise trunc';
  const names = Object.getOwnPropertyNames(Math).filter(
    (name) => typeof Math[name] === 'function' && !exact.split(' ').includes(name),
  );
  const calls = names.map((name) => `Math.${name}(${name === 'acosh' ? 1.3 : 0.3}, 0.7)`);
  const { results } = await runDoctor({ all: ticking(`world.all = [${calls.join(',\n')}];`) });
  expect(results.all.warnings.map(({ call }) => call).sort()).toEqual(
    names.map((name) => `Math.${name}`).sort(),
  );
}, 60_000);

test('calls that change nothing are not reported, and a game with none pays for no perturbation', async () => {
  const { results } = await runDoctor({
    plain: ticking(''),
    bot: ticking(
      'world.last = inputs; world.exact = [Math.pow(2, 10), Math.sin(0), Math.cos(0)];',
      {
        hooks: 'bot: () => () => [Math.random(), Date.now(), Math.sin(1)],',
      },
    ),
    // The manual's way with a library that draws from Math.random.
    lent: ticking(
      `const usual = Math.random;
      const random = createRandom(world.seed, 'dice' + tick);
      Math.random = () => random.next();
      world.loot = roll();
      Math.random = usual;`,
      { prelude: 'const roll = () => Math.random();' },
    ),
    explicit: ticking(`world.order = ['Zoo', 'Äng'].sort((a, b) => a.localeCompare(b, 'en'));
      world.label = [(1.5).toLocaleString('en'), new Intl.Collator('de').compare('ä', 'z')];
      world.date = [+new Date('2030-01-01T00:00Z'), new Date(0).getUTCHours(), new Date(0) instanceof Date];
      world.exact = [Math.hypot(3, 4), Math.hypot(0, 0.1), Math.log2(8), Math.log10(100), Math.cbrt(27)];`),
    harmless: ticking(
      `Math.random();
      world.debug = [Math.random(), Date.now(), performance.now(), Math.exp(0.3)];
      world.rounded = Math.round(Math.cos(tick) * 1000);
      world.order = [5, undefined, 2, 4, , 1].sort((a, b) => (a % 2) - (b % 2)).map(String).join();
      world.typed = [...Int8Array.of(3, 1, 2).sort((a, b) => b - a)];
      if (tick === 4) setTimeout(() => { world.rung = true; }, 1500);`,
      { hooks: `ignore: ['debug'],` },
    ),
  });
  for (const [name, result] of Object.entries(results)) {
    expect(result, name).toMatchObject({ faults: [], warnings: [] });
  }
  const playsOf = ({ coverage, isolation }) => coverage.plays - 2 * isolation.seeds;
  const extraPlays = (name) => playsOf(results[name]) - playsOf(results.plain);
  expect(extraPlays('bot')).toBe(0);
  // There are four variants for the clock, two for each of random, exp and cos, and one for sort.
  expect(extraPlays('harmless')).toBe(11);
}, 60_000);

test('an unseeded fault has its site', async () => {
  const { results, here } = await runDoctor({
    uuid: ticking(`process.hrtime.bigint();
      if (tick === 4) world.id = crypto.randomUUID(); // here`),
    imported: ticking('world.last = inputs;', {
      prelude: `import { randomInt } from 'node:crypto';`,
      hooks: 'bot: () => (world, tick) => (tick === 3 ? [randomInt(2 ** 40)] : []), // here',
    }),
  });
  const calls = { uuid: 'crypto.randomUUID', imported: 'crypto.randomInt' };
  for (const [name, call] of Object.entries(calls)) {
    expect(results[name], name).toMatchObject({
      faults: [{ kind: 'unseeded', call, site: here(name) }],
      warnings: [],
    });
  }
}, 60_000);

test('the other sort agrees with the engine on every consistent comparator', () => {
  check(
    fc.property(fc.array(fc.tuple(fc.nat(4), fc.nat()), { maxLength: 80 }), (items) => {
      const byKey = ([a], [b]) => a - b;
      expect(mergeSort(items, byKey)).toEqual(items.toSorted(byKey));
    }),
  );
});

test('a power counts as exact just when no rounding went into it', () => {
  check(
    fc.property(fc.integer({ min: 1, max: 999 }), fc.nat(12), (base, exponent) => {
      const result = base ** exponent;
      const bitsNeeded = (BigInt(base) ** BigInt(exponent)).toString(2).replace(/0+$/, '').length;
      expect(isExact('pow', [base, exponent], result)).toBe(bitsNeeded <= 53);
    }),
  );
  expect([9, 2].map((base) => isExact('pow', [base, 0.5], base ** 0.5))).toEqual([true, false]);
  expect([2, 10].map((base) => isExact('pow', [base, -1], 1 / base))).toEqual([true, false]);
  expect(moveLastBit(1, 1)).toBe(1 + Number.EPSILON);
});
