import { createRandom } from 'runback';
import { newAnt, newPile, spotInNursery } from './life.js';
import { firstTiles } from './nest.js';
import { type Bug, type Colony, NEST, SURFACE, THRONE, type World } from './world.js';

const PILES = 14;

const streams = (seed: number) => ({
  food: createRandom(seed, 'food'),
  ants: createRandom(seed, 'ants'),
});

export function createWorld(
  seed: number,
  rules: { bug: Bug; workers: number; ticks: number },
): World {
  const world: World = {
    tick: 0,
    endsAt: rules.ticks,
    bug: rules.bug,
    founders: rules.workers,
    random: streams(seed),
    nextId: 1,
    ants: [],
    colonies: [1, 2].map((id) => newColony(id, rules.workers)),
    piles: [],
    commandQueue: [],
  };
  world.piles = Array.from({ length: PILES }, () => newPile(world));
  for (const { id } of world.colonies) {
    newAnt(world, id, 'Queen', THRONE);
    for (let count = 0; count < rules.workers; count++)
      newAnt(world, id, 'Idle', spotInNursery(world));
  }
  return world;
}

function newColony(id: number, workers: number): Colony {
  return {
    id,
    entrance: { x: id === 1 ? 18 : SURFACE.width - 19, y: SURFACE.height / 2 },
    tiles: firstTiles(),
    edits: 0,
    trail: new Int32Array(SURFACE.width * SURFACE.height),
    food: workers,
    gathered: 0,
    dug: 0,
    kills: 0,
    queenAlive: true,
    hungry: 0,
    rally: null,
    fighters: 30,
  };
}

/** A saved world is whole but for its streams' methods. */
export function loadWorld(saved: World): World {
  const whole = saved.colonies.every(({ tiles }) => tiles.length === NEST.width * NEST.height);
  if (!whole || !Array.isArray(saved.ants)) throw new Error('This is not a saved ant world.');
  const random = streams(0);
  random.food.state = saved.random.food.state;
  random.ants.state = saved.random.ants.state;
  return { ...saved, random, commandQueue: saved.commandQueue ?? [] };
}
