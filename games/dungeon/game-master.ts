import { layoutOf } from './sim/layout.js';
import { type AreaTrigger, isOccupied } from './sim/script.js';
import type { World } from './sim/world.js';

/**
 * Stands in for the client that a party of bots lacks. It reports a scripted trigger when someone
 * walks in, and again only after its volume has emptied. It never reports a teleport.
 */
export function createGameMaster(token: string): (world: World) => AreaTrigger[] {
  const volumes = layoutOf(token)
    .triggers.filter(({ kind }) => kind === 'trigger')
    .map((trigger) => ({ trigger, occupied: false }));
  return (world) => {
    const reports: AreaTrigger[] = [];
    for (const volume of volumes) {
      const occupied = isOccupied(world, volume.trigger);
      if (occupied && !volume.occupied)
        reports.push({ type: 'areaTrigger', mark: volume.trigger.mark });
      volume.occupied = occupied;
    }
    return reports;
  };
}
