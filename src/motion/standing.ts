// Findings in one state: where agents stand.
import type { MotionSettings } from '../game/config.js';
import type { Agent } from '../game/contract.js';
import type { Finding, Tile } from './finding.js';
import { groupSightings, type Sighting, tileOf, zoneOf } from './sighting.js';

/** The kind of a tile, if no agent belongs on it. */
export type BlockedKind = (zone: string, tile: Tile) => string | undefined;

export function findStanding(
  agents: Agent[],
  cellSize: number,
  blockedKind: BlockedKind,
  { clusterSize }: MotionSettings,
): Finding[] {
  const sightings = agents.flatMap((agent): Sighting[] => {
    const [zone, tile] = [zoneOf(agent), tileOf(agent, cellSize)];
    const { id, team = null, task = null } = agent;
    const seen = { id, team, task, zone, tiles: [tile], sinceTick: null };
    const together: Sighting = {
      ...seen,
      kind: 'cluster',
      group: JSON.stringify([zone, tile, team]),
    };
    const tileKind = blockedKind(zone, tile);
    if (tileKind === undefined) return [together];
    return [together, { ...seen, kind: 'blocked', group: tileKind, tileKind }];
  });
  return groupSightings(sightings).filter(
    ({ kind, agents: { length } }) => kind === 'blocked' || length >= clusterSize,
  );
}
