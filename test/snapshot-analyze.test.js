import { expect, test } from 'vitest';
import { createRecorder } from '../src/index.ts';
import { game, project } from './support/project.js';

const ADDER = `
  create: ({ seed }) => ({ sum: seed, seen: new Set() }),
  tick(world, inputs) { for (const { add } of inputs) { world.sum = world.sum * 2 + add; world.seen.add(add); } },
  status: () => ({}),`;

async function expectInvalid(folder, name, pattern) {
  const { code, stdout, stderr } = await folder.run(`analyze ${name}`);
  expect(stderr).toMatch(/^Invalid snapshot: .*\n$/);
  expect(stderr).toMatch(pattern);
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
}

test("the recorder's file passes analyze, and fails with one input changed", async () => {
  const recorder = createRecorder({ name: 'counter', save: (world) => world }, { seed: -5 });
  const world = { sum: -5, seen: new Set() };
  for (let add = 0; add < 20; add++) {
    recorder.record(world, [{ add }]);
    world.sum = world.sum * 2 + add;
    world.seen.add(add);
  }
  const text = recorder.snapshot(world);
  const folder = project({
    'runback.game.ts': game(ADDER),
    'good.json': text,
    'changed.json': text.replace('{"add":7}', '{"add":8}'),
    'cut.json': text.slice(0, 100),
  });
  expect(await folder.json('analyze good.json')).toMatchObject({
    code: 0,
    json: { replay: { result: 'pass' } },
  });
  expect(await folder.json('analyze changed.json')).toMatchObject({
    code: 1,
    json: { replay: { result: 'fail' } },
  });
  await expectInvalid(folder, 'cut.json', /cut.json is malformed JSON/);
});

test("the game's hook reads its own format, and its failures are the file's", async () => {
  const file = { schema: 9, id: 3, adds: [1, 2], sum: 16 };
  const folder = project({
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 2 } };',
    'runback.game.ts': game(`${ADDER}
      readSnapshot(file) {
        while (file.spin);
        if (!file.adds) throw new Error('no adds\\nat all');
        const inputs = file.adds.map((add, tick) => ({ tick, input: { add } }));
        return { seed: file.id, tick: 2, inputs, state: { sum: file.sum, seen: new Set(file.adds) } };
      },`),
    'good.json': JSON.stringify(file),
    'seed.json': JSON.stringify(file).replace('"id":3', '"id":1e999'),
    'bare.json': '{}',
    'spin.json': '{"spin":true}',
  });
  expect((await folder.json('analyze good.json')).json.replay.result).toBe('pass');
  await expectInvalid(folder, 'seed.json', /readSnapshot\(\).seed is Infinity/);
  await expectInvalid(
    folder,
    'bare.json',
    /failed at runback.game.ts:\d+:\d+: Error: no adds at all/,
  );
  await expectInvalid(folder, 'spin.json', /readSnapshot\(\) failed.*did not return within 2 s/);
});

test("a crash's snapshot meets the same fault in analyze", async () => {
  const folder = project(
    game(`bot: () => (world, tick) => (tick === 4 ? ['boom'] : []),
      tick(world, inputs) { world.count++; if (inputs[0]) throw new Error(inputs[0]); },`),
  );
  await folder.run('start seed=1');
  await folder.run('snapshot last --out a.json.gz');
  expect((await folder.json('analyze a.json.gz')).json).toMatchObject({
    replay: { result: 'pass' },
    fault: { hook: 'tick', tick: 4, message: 'Error: boom' },
  });
});
