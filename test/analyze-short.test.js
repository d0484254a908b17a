import { expect, test } from 'vitest';
import { formatMapExcerpt } from '../src/render/findings-text.ts';
import { game, project } from './support/project.js';

test('a short snapshot is played on, to find only those who had stopped before it', async () => {
  // The hero moves only on an input, and the one who rests walks on at tick 25.
  const { run, json } = project(
    game(`create: () => ({ count: 0, hero: 0 }), bot: () => () => ['step'],
    tick(world, inputs) { world.count++; world.hero += inputs.length; },
    status: ({ count, hero }) => (count >= 50 || hero === 25 ? { outcome: 'won' } : {}),
    agents: ({ count, hero }) => [
      { id: 'hero', x: hero, y: 0 },
      { id: 'wedged', x: Math.min(count, 10), y: 2 },
      { id: 'resting', x: Math.max(count, 25), y: 4 },
    ],`),
  );
  await run('start seed=1');
  const at = async (tick) => {
    await run(`snapshot last --tick ${tick} --out s.json`);
    return (await json('analyze s.json')).json;
  };
  expect(await at(18)).toMatchObject({
    playedOn: { from: 13, to: 42 },
    findings: [{ kind: 'stationary', agents: ['wedged'], source: 'ahead' }],
  });
  // The first has too little past, and the second is over.
  for (const tick of [4, 25]) {
    const result = await at(tick);
    expect([result.findings, result.playedOn], `tick ${tick}`).toEqual([[], undefined]);
  }
});

test('the map is cut to the terrain, and its legend has only what is drawn', () => {
  const map = formatMapExcerpt({
    zone: 'main',
    origin: [-2, -1],
    rows: [
      [null, null, null, null, null, null],
      [null, null, 'water', 'rock', 'water', null],
    ],
    blocked: ['rock'],
    agents: [{ tile: [1, 0], involved: true }],
  });
  expect(map.split('\n')).toEqual([
    'Round the first finding, in main, from x=0:',
    '   0  . @ .',
    '  @ one of them (a digit or + for more)   . water',
  ]);
});
