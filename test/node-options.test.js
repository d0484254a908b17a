import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as exported from '../dist/node.js';
import { game, project } from './support/project.js';

const runback = { ...exported };

const refusal = (name, options) =>
  runback[name](options).then(
    () => 'accepted',
    (error) => `${error instanceof runback.RunbackError && error.kind}: ${error.message}`,
  );

/** A command that is refused, and the same mistake in a call. */
const MISTAKES = [
  ['start --keep al', 'start', { keep: 'al' }],
  ['start --break-at -1', 'start', { breakAt: -1 }],
  ['start --pace 0', 'start', { pace: 0 }],
  ['plan start total=2 --sample 1.5', 'planStart', { total: 2, sample: 1.5 }],
  ['plan start total=1.5', 'planStart', { total: 1.5 }],
  ['compare --alpha 5', 'compare', { alpha: 5 }],
  ['compare --plans a b --margin 0', 'comparePlans', { a: 'a', b: 'b', margin: 0 }],
  ['doctor --budget -1', 'doctor', { budgetS: -1 }],
  ['snapshot last --out a.json --tick 1.5', 'snapshot', { id: 'last', out: 'a.json', tick: 1.5 }],
  ['shrink last --out a.json --budget soon', 'shrink', { id: 'last', out: 'a.json', budget: '9' }],
  ['deck --port 70000', 'deck', { port: 70_000 }],
  ['deck --host=', 'deck', { host: '' }],
  ['report last --out=', 'report', { id: 'last', out: '' }],
  ['clean --older-than x', 'clean', { olderThanDays: Number.NaN }],
  ['history --limit 0', 'history', { limit: 0 }],
];

test.each(MISTAKES)('`%s` is refused for the same reason as %s()', async (words, name, options) => {
  const p = project(game());
  const { code, stderr } = await p.run(words);
  const [reason] = /(It takes|is refused:) .*/.exec(stderr);
  expect(code).toBe(2);
  const refused = await refusal(name, { cwd: p.dir, ...options });
  expect(refused).toMatch(/^usage: /);
  expect(refused).toContain(reason);
  expect(p.records()).toEqual([]);
});

test('every function refuses an option that it does not have, before it does anything', async () => {
  const p = project(game());
  const names = Object.keys(runback).filter((name) => /^[a-z]/.test(name));
  expect(names).toContain('planStart');
  for (const name of names) {
    const refused = await refusal(name, { cwd: p.dir, reslts: 'x' });
    expect(refused).toContain(`usage: ${name}() has no option "reslts". Did you mean "results"?`);
    expect(await refusal(name, 'last')).toContain('takes an object of options, not "last"');
  }
  expect(existsSync(p.path('.runback'))).toBe(false);
});

test.each([
  ['clean', { all: 'false' }, 'all is "false". It takes true or false.'],
  ['start', { words: 'seed=1' }, 'words is "seed=1". It takes a list of texts.'],
  ['start', { level: 3 }, "A game's own options go under `options`."],
  ['start', { queue: 'q' }, 'has no option "queue"'],
  ['compare', { gate: 'better' }, 'has no option "gate"'],
  ['comparePlans', { a: 'a', b: 'b', fixed: true }, 'has no option "fixed"'],
  ['planStart', { total: 2, onProgress: true }, 'It takes a function.'],
  ['steerWatcher', { order: 'of' }, 'Did you mean "off"?'],
  ['snapshot', { id: 'last' }, 'out is missing.'],
  ['worker', {}, 'is missing.'],
])('%s(%o) is refused', async (name, options, text) => {
  expect(await refusal(name, { cwd: project(game()).dir, ...options })).toContain(text);
});

test('an option that is undefined counts as left out', async () => {
  const options = { cwd: project(game()).dir, seed: 1, keep: undefined, queue: undefined };
  expect(await runback.start(options)).toMatchObject({ verdict: 'success' });
});
