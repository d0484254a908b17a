import { engage } from '../sim/aggro.js';
import { distance } from '../sim/arithmetic.js';
import { inReach } from '../sim/movement.js';
import { isAlive, leaderOf, memberOf, mobOf, type Pack, type Scene, TANK } from '../sim/world.js';

/** Beyond the aggro radius of a mob of the party's level. */
const PULL_RANGE = 6;

/** A pack that the tank can see and hit. A boss comes last, and only in its turn on the route. */
export function sightPack(scene: Scene): Pack | undefined {
  const { world, layout } = scene;
  const tank = memberOf(world, TANK);
  let boss: Pack | undefined;
  for (const pack of world.packs) {
    if (pack.state !== 'idle') continue;
    if (distance(tank, leaderOf(world, pack)) > 2 * PULL_RANGE) continue;
    const seen = pack.mobs.some((id) => {
      const mob = mobOf(world, id);
      return isAlive(mob) && inReach(scene, tank, mob, PULL_RANGE);
    });
    if (seen && !pack.boss) return pack;
    if (seen && pack.mark === layout.route[world.lead.objective]?.mark) boss = pack;
  }
  return boss;
}

/** The tank expects the mobs that it sees, and knows nothing of links. */
export function pullPack(scene: Scene, pack: Pack): void {
  const { world } = scene;
  engage(scene, pack, TANK);
  if (!world.pull) return;
  world.pull.packs++;
  world.pull.expected += pack.mobs.filter((id) => isAlive(mobOf(world, id))).length;
}
