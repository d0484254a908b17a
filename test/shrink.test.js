import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { expectRefused } from './support/expect.js';
import { BLOCK, game, project } from './support/project.js';

/** The bot's input is the tick. `step` sees `seen`, the inputs so far, after each tick's. */
const collector = (step, hooks = '', prelude = '') =>
  game(
    `limits: { overallTimeoutS: 6000 },
    create: () => ({ seen: [] }),
    bot: () => (world, tick) => [tick],
    tick(world, inputs, { tick }) {
      world.seen.push(...inputs);
      const has = (input) => world.seen.includes(input);
      ${step}
    },
    status: () => ({}),
    ${hooks}`,
    prelude,
  );

async function shrunk(source, flags = '') {
  const folder = project(source);
  await folder.run(`start seed=1 ${flags}`);
  const { code, json, stderr } = await folder.json('shrink last --out a.json');
  expect(code, stderr).toBe(0);
  expect(json).toMatchObject({ ended: 'minimal', confirmed: true });
  await expectAnalyzed(folder, json.fault);
  return json;
}

async function expectAnalyzed(folder, fault) {
  const { code, json } = await folder.json('analyze a.json');
  expect([code, json.replay.result, json.fault]).toEqual([1, 'pass', fault]);
}

test("3 inputs among 5,000 are left, by the command that a plan offers, on the run's own build", async () => {
  const folder = project(
    collector(`if (inputs.includes(4999) && has(1234) && has(3456))
      throw new Error('bad after ' + world.seen.length);`),
  );
  const { stdout: summary } = await folder.run('plan start total=1 seed=1');
  const [{ id }] = folder.records();
  expect(summary).toContain(`runback shrink ${id} --out shrunk.json`);
  expect((await folder.run('show last')).stdout).toContain(`runback shrink ${id} --out`);
  const broken = folder.read('runback.game.ts');
  folder.write(collector(''));
  const { code, stdout } = await folder.run(`shrink ${id} --out a.json`);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /from 5000 inputs in 5000 ticks to 3 inputs in 3 ticks, after \d\d replays/,
  );
  expect(stdout).toMatch(/tick 0 +1234\n +tick 1 +3456\n +tick 2 +4999\n/);
  const { fault } = JSON.parse(folder.read('a.json'));
  expect(fault).toMatchObject({ hook: 'tick', tick: 2, message: 'Error: bad after 3' });
  folder.write(broken);
  await expectAnalyzed(folder, fault);
});

test('a candidate with other words, another site, a hang or an exit is rejected', async () => {
  const { inputs, botRan } = await shrunk(
    collector(`if (!inputs.includes(9)) return;
      if (!has(1)) throw new Error('boom');
      if (!has(3) && world.seen.length === 9) for (;;);
      if (!has(5)) process.exit(0);
      throw new Error(has(7) && has(3) ? 'boom' : 'bang');`),
    '--keep none',
  );
  expect([inputs.map(({ input }) => input), botRan]).toEqual([[1, 3, 5, 7, 9], true]);
});

test('an invariant keeps its name, its timed inputs and its delay, on fresh modules', async () => {
  const { inputs, fault } = await shrunk(
    collector(
      `if (tick === 20 && inputs.includes(20) && inputs.includes(-20)) world.lit = calls;
      world.burnt = ++calls === world.lit + 6 && calls < 30;`,
      `bot: () => (world, tick) => [tick, 'noise', -tick],
      invariants: { other: (world) => !world.burnt || world.seen.includes(4), fuse: (world) => !world.burnt },`,
      'let calls = 0;',
    ),
  );
  expect(inputs).toEqual([
    { tick: 4, input: 4 },
    { tick: 20, input: 20 },
    { tick: 20, input: -20 },
  ]);
  expect(fault).toMatchObject({ kind: 'invariant', message: 'fuse', tick: 26 });
});

test('a fault that needs no input keeps none', async () => {
  const json = await shrunk(collector(`if (tick === 40) throw new Error('late');`));
  expect(json).toMatchObject({ inputs: [], after: { inputs: 0, ticks: 41 } });
});

test('a run whose process was killed, and took its log, shrinks too', async () => {
  const json = await shrunk(collector(`if (has(1)) process.kill(process.pid, 'SIGKILL');`));
  expect(json).toMatchObject({ inputs: [{ tick: 0, input: 1 }], fault: { kind: 'exit' } });
});

test('the budget and Ctrl-C keep the best so far', async () => {
  const folder = project(
    collector(
      `if (inputs.includes(199) && world.seen.filter((input) => input % 2).length === 100) throw new Error('odd');`,
      'create: () => (block(30), { seen: [] }),',
      BLOCK,
    ),
  );
  await folder.run('start seed=1');
  const timed = await folder.json('shrink last --out b.json --budget 0.05');
  expect([timed.code, timed.json.ended, timed.json.confirmed]).toEqual([0, 'budget', true]);

  const { child, output, done } = folder.launch('shrink last --out a.json');
  await vi.waitFor(() => expect(output.stderr).toMatch(/best so far 1\d\d inputs/), 20_000);
  child.kill('SIGINT');
  const { code, stdout } = await done;
  expect(code).toBe(130);
  expect(stdout).toContain('Interrupted. This is the best so far.');
  const { inputLog, fault } = JSON.parse(folder.read('a.json'));
  expect(inputLog.length).toBeLessThan(200);
  await expectAnalyzed(folder, fault);
});

test('what cannot be shrunk is refused with the reason, and a bad --out before all else', async () => {
  const folder = project(
    game(`
      limits: { hangTimeoutS: 0.2 },
      create({ seed }) { if (seed === 2) throw new Error('no world'); return { seed, count: 0 }; },
      bot: ({ seed }) => () => { if (seed === 3) throw new Error('no plan'); return []; },
      tick(world) {
        while (world.seed === 4);
        if (world.seed === 5 && process.env.BREAK) throw new Error('by chance, not in create()');
        world.count++;
      },`),
  );
  await expectRefused(folder, 'shrink last --out no/a.json', 3, 'its folder does not exist');
  const { stdout } = await folder.run('plan start total=5 seed=1', { env: { BREAK: '1' } });
  const idOf = (wanted) => folder.records().find(({ seed }) => seed === wanted).id;
  expect(stdout).toContain(`shrink ${idOf(5)}`);
  const reasons = ['no fault (success)', 'in create()', 'in bot()', 'it hung', 'does not replay'];
  for (const [at, reason] of reasons.entries())
    await expectRefused(folder, `shrink ${idOf(at + 1)} --out a.json`, 2, reason);
  expect(existsSync(folder.path('a.json'))).toBe(false);
});

test('a smaller run does not play on past its outcome to meet the fault', async () => {
  // With no input at all, hunger would take `hp` below zero too, but only after the loss.
  const { inputs } = await shrunk(
    game(`
      create: () => ({ hp: 2 }),
      bot: () => (world, tick) => [tick < 8 ? 'eat' : 'bomb'],
      tick(world, [input]) { world.hp += { eat: 0, bomb: -9 }[input] ?? -1; },
      status: ({ hp }) => (hp <= 0 ? { outcome: 'lost' } : {}),
      invariants: { 'hp is never negative': ({ hp }) => hp >= 0 },`),
  );
  expect(inputs).toEqual([{ tick: 0, input: 'bomb' }]);
});
