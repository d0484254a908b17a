import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { needs } from './support/needs.js';
import { project, REPO } from './support/project.js';

// Debian installs games here, which root's PATH leaves out.
process.env.PATH += `${delimiter}/usr/games`;

async function playAndReplay(name, words) {
  const p = project();
  const game = `--game ${join(REPO, 'examples', name)}`;
  const { json: run } = await p.json(`start ${words} ${game}`);
  expect((await p.json(`replay ${run.id} ${game}`)).json.replay.result).toBe('pass');
  expect(run.symptoms).toEqual([]);
  return run;
}

needs('freeciv-server').test('the Freeciv example is judged by its score log', async () => {
  const { verdict, ticks, metrics } = await playAndReplay('freeciv', 'seed=1 turns=10');
  const lead = metrics.score.last - metrics.their_score.last;
  expect([verdict, ticks]).toEqual([['lost', 'draw', 'success'][Math.sign(lead) + 1], 10]);
  expect(metrics.cities.last).toBeGreaterThan(0);
});

needs('godot3-server').test('the Godot example takes its options, and wins', async () => {
  const { verdict, metrics } = await playAndReplay('godot', 'seed=1 speed=2000');
  expect([verdict, metrics.caught.last]).toEqual(['success', 10]);
});
