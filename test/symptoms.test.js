import { expect, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';

const BROKEN = game(
  `allow: ['logged_error:*deprecated*'],
  create: () => ({ count: 0, hero: new Hero() }),
  bot: () => (world, tick) => [tick],
  tick(world, inputs) {
    world.count++;
    console.warn('only a warning');
    console.error('this is deprecated');
    if (inputs.includes(4)) world.hero.hit(undefined);
    if (inputs.includes(2) || inputs.includes(3)) console.error('lost unit', inputs[0]);
    if (inputs.includes(6)) console.info('caught', { error: fail() });
  },
  save(world) { console.error('saving'); return world; },
  metrics: ({ hero }) => ({ hp: hero.hp }),`,
  `const fail = () => new RangeError('too far');
class Hero { #hp = 9; #self = this; hit(by) { this.#hp -= by; } get hp() { return this.#self.#hp; } }`,
);

test('a run that wins has its symptoms, and a metric that ended as NaN has no last value', async () => {
  const folder = project(BROKEN);
  const { code, json } = await folder.json('start seed=1 --log log.txt');
  expect([code, json.verdict]).toEqual([0, 'success']);
  const site = expect.stringMatching(/^runback\.game\.ts:\d+:\d+$/);
  expect(json.symptoms).toEqual([
    { kind: 'logged_error', tick: 2, message: 'lost unit 2', site, count: 2 },
    { kind: 'nan', tick: 5, path: 'hero.#hp' },
    { kind: 'nan', tick: 5, path: 'metrics.hp' },
    {
      kind: 'logged_error',
      tick: 6,
      message: 'RangeError: too far',
      site: 'runback.game.ts:2:20',
      count: 1,
    },
  ]);
  expect(folder.read('log.txt').match(/lost unit 2/g)).toHaveLength(1);
  expect((await folder.run('show last')).stdout).toMatch(/hp +NaN +9/);
  expect((await folder.run('replay last')).code).toBe(0);

  await expectRefused(
    folder,
    'shrink last --out a.json',
    2,
    'Choose --symptom logged_error or --symptom nan',
  );
  await expectRefused(
    folder,
    'shrink last --symptom growth --out a.json',
    2,
    'it showed no growth',
  );
  const { json: shrunk } = await folder.json('shrink last --symptom nan --out a.json');
  expect(shrunk).toMatchObject({
    confirmed: true,
    inputs: [{ tick: 0, input: 4 }],
    symptom: { kind: 'nan', tick: 1, path: 'hero.#hp' },
  });
  const logged = await folder.run('shrink last --symptom logged_error --out a.json');
  expect(logged.stdout).toMatch(/to 1 input in 1 tick.*lost unit 2/s);
});

test("a gate on a metric is missed if any run's ended as NaN, and the CSV says NaN", async () => {
  const folder = project(
    game(`metrics: ({ seed, count }) => ({
      hp: seed === 2 && count > 3 ? NaN : seed,
      mana: seed === 2 ? NaN : seed,
    }),`),
  );
  const { code, json } = await folder.json(
    'plan start total=3 seed=1 concurrent=1 --require hp>=0 --require mana>=0',
  );
  expect(json.gates[1]).toMatchObject({ actual: null, passed: false });
  expect((await folder.run(`show ${json.id}`)).stdout).toContain(
    'hp (a finite value in 2 of 3 runs)',
  );
  expect([code, json.gates[0].actual, json.metrics.hp]).toMatchObject([
    1,
    null,
    { mean: 2, runs: 2 },
  ]);
  await folder.run('report last --out a.csv');
  expect(folder.read('a.csv')).toMatch(/^2,.*,10,NaN,/m);
});

test('a frozen run shrinks to the inputs after which the bot cannot move the game', async () => {
  const folder = project(
    game(`limits: { noProgressS: 40 },
    create: () => ({ tick: 0, x: 0, locked: false }),
    bot: () => (world, tick) => [tick === 30 ? 'lock' : 'walk'],
    tick(world, [input]) {
      world.tick++;
      world.locked ||= input === 'lock';
      if (input === 'walk' && !world.locked) world.x++;
    },
    status: ({ x }) => ({ progress: x }),`),
  );
  const { json: run } = await folder.json('start seed=1');
  expect(run.symptoms).toEqual([
    {
      kind: 'frozen',
      tick: 31,
      period: 1,
      clocks: ['tick'],
      lastInput: { tick: 30, input: 'lock' },
    },
  ]);
  const { json } = await folder.json('shrink last --out a.json');
  expect(json).toMatchObject({
    confirmed: true,
    inputs: [{ tick: 0, input: 'lock' }],
    after: { ticks: 1 },
  });
  const analyzed = await folder.json('analyze a.json');
  expect(analyzed.json).toMatchObject({
    replay: { result: 'pass' },
    symptoms: [{ kind: 'frozen', tick: 1 }],
  });
});

test('a second play that ends its process leaves the verdict, and the plan goes on', async () => {
  const folder = project(
    game(`agents() { if (process.played) process.exit(3); return [{ id: 1, x: NaN, y: 0 }]; },
    dispose() { process.played = true; },`),
  );
  await folder.run('plan start total=2 seed=1 concurrent=1');
  const symptoms = [{ kind: 'nan', tick: 10, path: 'agents.1.x', approximate: true }];
  const won = { verdict: 'success', symptoms };
  expect(folder.records()).toMatchObject([won, won]);
});
