import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { drawMap } from '../src/cli/watch/map.ts';
import { drawZones } from '../src/play/frames.ts';
import { game, project } from './support/project.js';
import { playInProcess } from './support/run-in-process.js';

test('analyze names who is outside a centred map, and who is in its wall', async () => {
  const { run } = project(
    game(`agents: () => [{ id: 'west', x: -2, y: -1 }, { id: 'east', x: 3, y: 0 }],
    terrain: () => ({ width: 6, height: 2, origin: [-3, -1], blocked: ['wall'], tileAt: (x) => (x === -2 ? 'wall' : 'floor') }),`),
  );
  await run('start seed=1');
  const { stdout } = await run('analyze last');
  expect(stdout).toMatch(/blocked .* \(-2,-1\) +id west\n +outside .* \(3,0\) +id east/);
  expect(stdout).toContain('  -1  . @ . . . .\n');
});

test('the watcher draws a centred map under its agents', async () => {
  const terrains = {};
  const agents = [{ id: 1, x: -1, y: -1, zone: 'main' }];
  const tileAt = (x, y) => (x === -2 && y === -1 ? 'wall' : 'floor');
  const centred = {
    ...{ create: () => ({}), tick() {}, status: () => ({ outcome: 'won' }), save: () => 0 },
    terrain: () => ({ width: 4, height: 2, origin: [-2, -1], tileAt, blocked: ['wall'] }),
  };
  let terrain;
  const onEnd = (run) => {
    terrain = drawZones(run, agents, terrains);
  };
  await playInProcess(centred, { observers: [{ onEnd }] });
  const playback = { frame: { agents, terrain }, terrains, camera: agents[0], followed: agents[0] };
  expect(drawMap(playback, 8, 2).map(stripVTControlCharacters)).toEqual(['##@ · · ', '· · · · ']);
});
