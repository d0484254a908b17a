import { expect, test } from 'vitest';
import { game, project } from './support/project.js';

// Five stand on one tile, one swings between two, and one is in the wall.
const AGENTS = `agents: ({ count }) => [
  ...[1, 2, 3, 4, 5].map((id) => ({ id, x: 2, y: 2, team: 'red', task: id < 5 ? 'Wait' : 'Dig' })),
  { id: 6, x: 4 + (count % 2), y: 4, task: 'Pace' },
  { id: 7, x: 0, y: 0, still: true },
], terrain: () => ({ width: 9, height: 9, tileAt: (x) => (x ? 'floor' : 'wall'), blocked: ['wall'] }),`;

const stuck = ({ step = '', load = 'load: (saved) => saved,', fields = '', more = AGENTS } = {}) =>
  game(`
    create: () => ({ ${fields} count: 0, sum: 0, queue: [] }),
    bot: () => (world, tick) => (tick % 10 === 0 ? [{ add: 2 }] : []),
    tick(world, inputs, { tick }) {
      for (const { add } of inputs) world.sum += add;
      world.count++;
      ${step}
    },
    status: ({ count }) => (count >= 100 ? { outcome: 'won' } : {}),
    ignore: ['queue'], ${load} ${more}`);

/** As the game itself would write it: no schema, and its keys in another order. */
const written = (state = {}) =>
  JSON.stringify({
    seed: 3,
    tick: 100,
    inputLog: [{ issuedAtTick: 5, add: 7 }],
    snapshot: { queue: ['a', 'b'], sum: 7, count: 100, ...state },
  });

const brief = ({ findings }) =>
  findings.map(({ kind, source, trusted }) => `${kind} ${source} ${trusted}`);

test('a file that replays passes, and its findings come in order', async () => {
  const p = project({ 'runback.game.ts': stuck(), 's.json': written() });
  const [text, { json, code }] = await Promise.all([
    p.run('analyze s.json'),
    p.json('analyze s.json'),
  ]);
  expect([code, text.code, json.replay.result]).toEqual([0, 0, 'pass']);
  expect(json.findings).toMatchObject([
    { kind: 'blocked', agents: [7], tiles: [[0, 0]], source: 'capture' },
    { kind: 'oscillating', agents: [6], task: 'Pace', sinceTick: 71, source: 'replay' },
    { kind: 'stationary', agents: [1, 2, 3, 4, 5], zone: 'main', team: 'red', task: 'Wait' },
    { kind: 'cluster', agents: [1, 2, 3, 4, 5], source: 'capture' },
  ]);
  expect(text.stdout).toMatch(
    /seed=3\n.*tick 100, 1 input, 7 live agents[\s\S]*blocked[\s\S]*@ \. \.[\s\S]*PASS.*2 pending in queue[\s\S]*oscillating[\s\S]*Wait \(4\/5, \+1 other\)/,
  );
});

test('a FAIL gives the paths and the whole report, and says what to trust', async () => {
  const p = project({ 'runback.game.ts': stuck(), 's.json': written({ sum: 8 }) });
  const [text, { json }, ahead, none] = await Promise.all([
    p.run('analyze s.json'),
    p.json('analyze s.json'),
    p.json('analyze s.json --ahead'),
    p.json('analyze s.json --no-replay'),
  ]);
  expect(text.code).toBe(1);
  expect(text.stdout).toMatch(
    /FAIL[\s\S]*sum +8 +7[\s\S]*captured state can be trusted[\s\S]*stationary/,
  );
  expect(json.replay.differences).toMatchObject([{ path: 'sum', expected: 8, actual: 7 }]);
  expect(brief(json)).toEqual([
    'blocked capture true',
    'oscillating replay false',
    'stationary replay false',
    'cluster capture true',
  ]);
  expect([ahead.code, ahead.json.replay.result, ahead.json.window]).toMatchObject([
    0,
    'skipped',
    { from: 101, to: 130 },
  ]);
  expect(brief(ahead.json)).toContain('oscillating ahead true');
  expect([none.code, ...brief(none.json)]).toEqual([
    0,
    'blocked capture true',
    'cluster capture true',
  ]);
});

test('with no load, all findings come from the replay, and --ahead says what it needs', async () => {
  const p = project({ 'runback.game.ts': stuck({ load: '' }), 's.json': written({ sum: 8 }) });
  const [{ json }, ahead] = await Promise.all([
    p.json('analyze s.json'),
    p.run('analyze s.json --ahead'),
  ]);
  expect(brief(json)).toContain('blocked replay false');
  expect([ahead.code, ahead.stderr]).toEqual([2, expect.stringContaining('needs a load hook')]);
});

test('--ahead gives no inputs unless --bot is set', async () => {
  const step = "if (tick >= 100 && inputs.length > 0) throw new Error('got an input');";
  const p = project({ 'runback.game.ts': stuck({ step }), 's.json': written() });
  const [alone, withBot] = await Promise.all([
    p.json('analyze s.json --ahead'),
    p.json('analyze s.json --ahead --bot'),
  ]);
  expect([alone.code, alone.json.fault]).toEqual([0, undefined]);
  expect([withBot.code, withBot.json.fault.tick]).toEqual([1, 100]);
});

test('keys that the capture lacks fail, with the flag that passes them', async () => {
  const p = project({ 'runback.game.ts': stuck({ fields: 'mood: 1,' }), 's.json': written() });
  const [strict, lenient] = await Promise.all([
    p.run('analyze s.json'),
    p.run('analyze s.json --allow-new-fields'),
  ]);
  expect([strict.code, lenient.code]).toEqual([1, 0]);
  expect(strict.stdout).toContain(
    'only differences are keys that the capture lacks. --allow-new-fields',
  );
});

test("with the file's build at hand, the first divergent tick is exact", async () => {
  const p = project({ 'src/game.ts': stuck() });
  await p.run('start seed=1 --game src/game.ts');
  await p.run('snapshot last --out s.json');
  p.write({ 'src/game.ts': stuck({ step: 'if (tick === 41) world.sum++;' }) });
  const [file, run, current] = await Promise.all(
    ['analyze s.json', 'analyze last --tick 60', 'analyze last --current'].map((line) =>
      p.json(line),
    ),
  );
  expect(file.json.replay).toMatchObject({
    result: 'fail',
    tick: 42,
    exact: true,
    cause: 'code_changed',
    differences: [{ path: 'sum', expected: 20, actual: 21 }],
    first: { differences: [{ path: 'sum', expected: 10, actual: 11 }] },
  });
  expect([run.json.replay.result, run.json.window]).toMatchObject(['pass', { from: 31, to: 60 }]);
  expect([current.code, current.json.replay.tick]).toEqual([1, 42]);
});

test('agents that fail only before the window are a problem, and the window is still judged', async () => {
  const more = `agents({ count }) {
    if (count < 71) throw new Error('too early');
    return [{ id: 1, x: count % 5, y: 0, task: 'Loop' }];
  },`;
  const p = project({ 'runback.game.ts': stuck({ more }), 's.json': written() });
  const [whole, longer] = await Promise.all([
    p.json('analyze s.json --circling-moves 5'),
    p.json('analyze s.json --window 31'),
  ]);
  expect([whole.json.problems, brief(whole.json)]).toEqual([
    [expect.stringContaining('too early')],
    ['circling replay true'],
  ]);
  expect([longer.json.replay.result, brief(longer.json)]).toEqual(['pass', []]);
});

test('a hang is reported, a rejected state is invalid, and no argument is a usage error', async () => {
  const p = project({
    'runback.game.ts': stuck({
      step: 'while (tick === 9) {}',
      load: "load(saved) { if (saved.sum < 0) throw new Error('no debts'); return saved; },",
    }),
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 1 } }',
    'hangs.json': written(),
    'bad.json': written({ sum: -1 }),
  });
  const [hung, bad, missing, bare] = await Promise.all([
    p.json('analyze hangs.json'),
    p.run('analyze bad.json'),
    p.run('analyze gone.json'),
    p.run('analyze'),
  ]);
  expect([hung.code, hung.json.replay.result, hung.json.fault]).toMatchObject([
    1,
    'fail',
    { kind: 'hang', tick: 9 },
  ]);
  expect([bad.code, bad.stderr]).toEqual([
    3,
    'Invalid snapshot: load() rejects its state: Error: no debts\n',
  ]);
  expect([missing.code, missing.stderr]).toEqual([
    3,
    expect.stringMatching(/^Invalid snapshot: .*\n$/),
  ]);
  expect([bare.code, bare.stderr]).toEqual([2, expect.stringContaining('Usage: runback analyze')]);
});

test('the planted ant bug is the first finding of its run', async () => {
  const p = project();
  await p.run('start seed=2 bug=wedge --game ants');
  const { json } = await p.json('analyze last');
  expect(json.findings[0]).toMatchObject({ kind: 'stationary', task: 'Foraging/CarryingFood' });
});

test('a lost run points to its analysis, which says how it ended', async () => {
  const p = project(
    game(`status: ({ count }) => (count < 5 ? {} : { outcome: 'lost', reason: 'dusk fell' }),`),
  );
  const [, words] = (await p.run('start seed=1')).stdout.match(/Analyze it .*(analyze r\w+)/);
  expect((await p.run(words)).stdout).toContain('verdict lost: dusk fell');
});
