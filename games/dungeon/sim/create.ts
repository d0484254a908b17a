import { createRandom, type RandomState } from 'runback';
import type { Creature, Mode } from '../dungeons/format.js';
import type { Options } from '../options.js';
import { strengthOf, usualIlvl } from '../party/gear.js';
import { provisionParty } from '../party/provision.js';
import { type Point, percentOf, seconds } from './arithmetic.js';
import { newMob } from './creatures.js';
import { UNREACHABLE } from './grid.js';
import { type Layout, layoutOf } from './layout.js';
import { type Pack, STREAMS, type Streams, type World } from './world.js';

export function createWorld(token: string, seed: number, options: Options): World {
  const layout = layoutOf(token);
  const { heroic, pullSize, restThreshold, healThreshold } = options;
  const mode = (heroic && layout.dungeon.heroic) || layout.dungeon;
  const rockfalls = createRandom(seed, 'rockfalls');
  const world: World = {
    dungeon: token,
    heroic,
    tick: 0,
    random: createStreams(seed),
    tactics: { pullSize, restThreshold, healThreshold },
    party: provisionParty(seed, options, mode, layout.entrance),
    mobs: [],
    packs: [],
    engaged: [],
    pools: [],
    closed: layout.barriers.reduce(
      (bits, { kind, bit }) => (kind === 'door' || rockfalls.int(0, 1) === 1 ? bits | bit : bits),
      0,
    ),
    happened: [],
    pull: null,
    wipe: null,
    lead: {
      phase: 'moving',
      since: 0,
      objective: 0,
      trail: [{ ...layout.entrance }],
      avoids: 0,
      closest: UNREACHABLE,
      closestAt: 0,
      rung: 0,
      paused: null,
      stalled: null,
      gaveUp: null,
    },
    tally: { bosses: 0, kills: 0, pulls: 0, deaths: 0, wipes: 0, restTicks: 0 },
  };
  placePacks(world, layout, mode);
  return world;
}

/** A saved world is whole but for its streams' methods. */
export function loadWorld(saved: World): World {
  const random = createStreams(0);
  for (const name of STREAMS) random[name].state = [...saved.random[name].state] as RandomState;
  return { ...saved, random };
}

function createStreams(seed: number): Streams {
  return Object.fromEntries(STREAMS.map((name) => [name, createRandom(seed, name)])) as Streams;
}

function placePacks(world: World, { marks, grid, dungeon }: Layout, mode: Mode): void {
  const { level } = mode;
  const strength = percentOf(strengthOf(level, usualIlvl(level)), mode.difficulty);
  for (const it of Object.values(marks)) {
    if (it.kind !== 'pack' && it.kind !== 'boss') continue;
    const kinds: (Creature | 'boss')[] =
      it.kind === 'boss' ? ['boss', ...(it.guards ?? [])] : it.mobs;
    const spots: Point[] = [it, ...grid.neighbours(it, world.closed)];
    const pack: Pack = {
      mark: it.mark,
      name: it.name,
      boss: it.kind === 'boss',
      state: it.hiddenUntil ? 'hidden' : 'idle',
      mobs: [],
      engagedAt: 0,
      outbound: true,
    };
    world.packs.push(pack);
    const setsOff = 'patrolsTo' in it ? world.random.patrols.int(0, seconds(40)) : 0;
    for (const [index, kind] of kinds.entries()) {
      const name = kind === 'boss' ? it.name : dungeon.creatures[kind];
      const spot = spots[index % spots.length] as Point;
      newMob(world, pack, { kind, name, level, strength }, spot).stepAt = setsOff;
    }
  }
}
