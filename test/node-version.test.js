import { expect, test } from 'vitest';
import { game, project } from './support/project.js';

const NOTE = `It was recorded on Node v18.0.0, and this is ${process.version}: Math.pow and others can differ.`;

/** Stands in for a result that depends on the engine. */
const ENGINE_BOUND = game(
  'tick: (world) => { world.count++; world.engine = process.env.ENGINE; },',
);
const [THERE, HERE] = ['there', 'here'].map((ENGINE) => ({ env: { ENGINE } }));

test('every replay that fails on another Node version says so, in text and in JSON', async () => {
  const { run, json, read, write } = project(ENGINE_BOUND);
  const { id } = (await json('start seed=1', THERE)).json;
  await run(`snapshot ${id} --out old.json`, THERE);
  const other = (await json('start seed=2', HERE)).json.id;
  const sameNode = await json(`replay ${id}`, HERE);
  expect(sameNode.json.replay.result).toBe('fail');
  expect(sameNode.stdout).not.toContain('recorded on Node');

  for (const file of ['.runback/runs.jsonl', 'old.json']) {
    write({ [file]: read(file).replace(`"${process.version}"`, '"v18.0.0"') });
  }
  for (const command of [
    `replay ${id}`,
    `replay ${id} --current`,
    `analyze ${id}`,
    'analyze old.json',
    `snapshot ${id} --out new.json`,
    `diff ${id} ${other}`,
  ]) {
    const [text, { json: result }] = await Promise.all([run(command, HERE), json(command, HERE)]);
    expect(text.stdout.split(NOTE), command).toHaveLength(2);
    expect((result.replay ?? result).nodeNote, command).toContain(NOTE);
  }

  const passed = await json(`replay ${id}`, THERE);
  expect(passed.json.replay).toEqual({ result: 'pass', differences: [] });

  write(ENGINE_BOUND.replace('world.engine', 'world.motor'));
  const changed = await json(`replay ${id} --current`, THERE);
  expect(changed.json.replay).toMatchObject({ cause: 'code_changed', nodeNote: NOTE });
}, 90_000);
