// What a comparison counts must not depend on when its runs end.
import { expect, test } from 'vitest';
import { BLOCK, game, project } from './support/project.js';
import { eventually } from './support/runs.js';

/** `wins` and `waitMs` are expressions over `seed`. Each start is logged to the file in STARTS. */
const side = (name, wins, waitMs = '0') =>
  game(
    `async create({ seed }) {
       appendFileSync(process.env.STARTS, '${name} ' + seed + '\\n');
       const won = ${wins};
       block(${waitMs});
       return { seed, won };
     },
     status: ({ won }) => ({ outcome: won ? 'won' : 'lost' }),`,
    `import { appendFileSync } from 'node:fs';\n${BLOCK}\nlet played = 0;`,
  );

function compare(a, b, words) {
  const folder = project({ 'a.ts': a, 'runback.game.ts': b, starts: '' });
  const command = folder.launch(`compare seed=1 --base-game a.ts --json ${words}`, {
    env: { STARTS: folder.path('starts') },
  });
  const started = (name) =>
    [...folder.read('starts').matchAll(new RegExp(`${name} (\\d+)`, 'g'))].map(([, seed]) => +seed);
  const result = command.done.then(({ code, stdout }) => ({ code, ...JSON.parse(stdout) }));
  return { folder, command, started, result };
}

test('A fails fast and B slowly, at equal rates: every concurrency gives one result', async () => {
  const wins = (label) => `createRandom(seed, '${label}').next() < 0.6`;
  const [a, b] = [side('A', wins('a'), 'won ? 10 : 0'), side('B', wins('b'), 'won ? 10 : 50')];
  const results = [];
  for (const concurrent of [1, 2, 4]) {
    const { verdict, pairs, wins, losses, interval, trace, fixed } = await compare(
      a,
      b,
      `total=40 concurrent=${concurrent}`,
    ).result;
    results.push({
      verdict,
      pairs,
      wins,
      losses,
      interval,
      trace,
      fixed: fixed.map(({ seed }) => seed),
    });
  }
  expect(results[0]).toMatchObject({ verdict: 'inconclusive', pairs: 40 });
  expect(results[0].wins * results[0].losses).toBeGreaterThan(0);
  expect(results).toEqual([results[0], results[0], results[0]]);
});

test.each(['true', 'false'])(
  'no pair starts after the decision, with isolate: %s',
  async (isolate) => {
    // The eighth win, on seed 80, decides. It is slow, so all that may start has started by its end.
    const b = side('B', 'seed % 10 === 0', 'seed === 80 ? 1000 : 0');
    const { result, started } = compare(
      ...[side('A', 'false'), b].map((it) =>
        it.replace('...counter,', `...counter, isolate: ${isolate},`),
      ),
      'concurrent=2',
    );
    expect(await result).toMatchObject({ verdict: 'better', pairs: 80, total: 500 });
    // The seeds that were released to keep two workers busy while seed 80 played.
    for (const name of 'AB') expect(Math.max(...started(name))).toBeLessThanOrEqual(84);
  },
);

test('a side that leaks state is played with fresh modules, so the leak decides nothing', async () => {
  const { result, folder } = compare(
    side('A', 'true'),
    side('B', 'played++ === 0').replace('...counter,', '...counter, isolate: false,'),
    'total=20 concurrent=1',
  );
  expect(await result).toMatchObject({
    ties: 20,
    b: { isolate: true },
    warnings: [{ code: 'module_state', message: expect.stringMatching(/^B: /) }],
  });
  expect(folder.records().filter(({ verdict }) => verdict !== 'success')).toEqual([]);
});

test('Ctrl-C keeps the complete prefix, and not the pairs that ended beyond it', async () => {
  const b = side('B', 'true', 'seed === 45 ? 600_000 : 0');
  const { folder, command, result } = compare(
    side('A', 'seed < 45'),
    b,
    // Each side has two workers, so B plays on while one of them is stuck.
    'concurrent=4 hangTimeoutS=0',
  );
  const stored = (seed) => folder.records().filter((run) => run.seed === seed).length;
  await eventually(() => expect([46, 47, 48, 49, 50, 51, 52, 53].map(stored)).toContain(2));
  command.child.kill('SIGINT');
  const { pairs, ...rest } = await result;
  expect(rest).toMatchObject({ code: 130, state: 'interrupted', wins: 0 });
  // The seeds that shared a batch with 45 may be cut off with it.
  expect([41, 42, 43, 44, 45].find((seed) => stored(seed) < 2)).toBe(pairs + 1);
  expect((await folder.run('show last')).stdout).toMatch(`Go on: runback plan resume ${rest.id}`);
});
