// Finds stuck agents by where they stand in one state.
import type { MotionSettings } from '../game/config.js';
import type { Agent } from '../game/contract.js';
import { type AgentMatch, groupMatches, tileOf, zoneOf } from './agent-match.js';
import type { Finding, Tile } from './finding.js';

/** Says why no agent belongs on a tile, if none does. */
export type Misplaced = (
  zone: string,
  tile: Tile,
) => { kind: 'outside' } | { kind: 'blocked'; tileKind: string } | undefined;

/** Only agents with equal values make a cluster, and one with no value is in none. */
export type PileOf = (agent: Agent) => string | undefined;

export function findStanding(
  agents: Agent[],
  cellSize: number,
  misplaced: Misplaced,
  pileOf: PileOf,
  { clusterSize }: MotionSettings,
): Finding[] {
  const matches = agents.flatMap((agent): AgentMatch[] => {
    const [zone, tile] = [zoneOf(agent), tileOf(agent, cellSize)];
    const { id, team = null, task = null } = agent;
    const seen = { id, team, task, zone, places: [{ zone, tile }], sinceTick: null };
    const pile = pileOf(agent);
    const group = JSON.stringify([zone, tile, team, pile]);
    const together: AgentMatch[] = pile === undefined ? [] : [{ ...seen, kind: 'cluster', group }];
    const why = misplaced(zone, tile);
    if (!why) return together;
    return [...together, { ...seen, ...why, group: why.kind === 'blocked' ? why.tileKind : zone }];
  });
  return groupMatches(matches).filter(
    ({ kind, agents: { length } }) => kind !== 'cluster' || length >= clusterSize,
  );
}
