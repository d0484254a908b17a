// Finds stuck agents by where they stand in one state.
import type { MotionSettings } from '../game/config.js';
import type { Agent } from '../game/contract.js';
import { type AgentMatch, groupMatches, tileOf, zoneOf } from './agent-match.js';
import type { Finding, Tile } from './finding.js';

/** Returns the kind of a tile, if no agent belongs on it. */
export type BlockedKind = (zone: string, tile: Tile) => string | undefined;

export function findStanding(
  agents: Agent[],
  cellSize: number,
  blockedKind: BlockedKind,
  { clusterSize }: MotionSettings,
): Finding[] {
  const matches = agents.flatMap((agent): AgentMatch[] => {
    const [zone, tile] = [zoneOf(agent), tileOf(agent, cellSize)];
    const { id, team = null, task = null } = agent;
    const seen = { id, team, task, zone, places: [{ zone, tile }], sinceTick: null };
    const group = JSON.stringify([zone, tile, team]);
    const together: AgentMatch = { ...seen, kind: 'cluster', group };
    const tileKind = blockedKind(zone, tile);
    if (tileKind === undefined) return [together];
    return [together, { ...seen, kind: 'blocked', group: tileKind, tileKind }];
  });
  return groupMatches(matches).filter(
    ({ kind, agents: { length } }) => kind === 'blocked' || length >= clusterSize,
  );
}
