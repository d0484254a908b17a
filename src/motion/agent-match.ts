import type { Agent } from '../game/contract.js';
import type { Finding, Tile } from './finding.js';

export const zoneOf = (agent: Agent) => agent.zone ?? 'main';

export function tileOf({ x, y }: Agent, cellSize: number): Tile {
  // Adding 0 turns -0 into 0.
  return [Math.floor(x / cellSize) + 0, Math.floor(y / cellSize) + 0];
}

export interface ZoneTile {
  zone: string;
  tile: Tile;
}

/** A match is one agent's part in a finding. Matches with equal `kind` and `group` make one. */
export interface AgentMatch
  extends Pick<Finding, 'kind' | 'team' | 'task' | 'zone' | 'sinceTick' | 'tileKind' | 'between'> {
  group: string;
  id: Agent['id'];
  places: ZoneTile[];
}

export function groupMatches(matches: AgentMatch[]): Finding[] {
  const groups = groupBy(matches, ({ kind, group }) => `${kind} ${group}`);
  return Array.from(groups.values(), toFinding);
}

function toFinding(group: AgentMatch[]): Finding {
  const { kind, team, tileKind, between } = group[0] as AgentMatch;
  const [zone] = commonest(group.map((it) => it.zone))[0] as [string, number];
  const tasks = commonest(group.flatMap(({ task }) => task ?? [])).map(([task, agents]) => ({
    task,
    agents,
  }));
  const places = group.flatMap((it) => it.places);
  const tilesIn = (wanted: string) => {
    const there = places.filter((place) => place.zone === wanted);
    return [...new Map(there.map(({ tile }) => [String(tile), tile])).values()];
  };
  const elsewhere = [...new Set(group.flatMap((it) => [it, ...it.places]).map((it) => it.zone))]
    .filter((other) => other !== zone)
    .map((other) => ({ zone: other, tiles: tilesIn(other) }));
  const since = group.flatMap(({ sinceTick }) => sinceTick ?? []);
  return {
    kind,
    agents: group.map(({ id }) => id),
    zone,
    tiles: tilesIn(zone),
    ...(elsewhere.length > 0 && { elsewhere }),
    team: group.every((it) => it.team === team) ? team : null,
    task: tasks[0]?.task ?? null,
    tasks,
    sinceTick: since.length > 0 ? since.reduce((a, b) => Math.min(a, b)) : null,
    ...(tileKind !== undefined && { tileKind }),
    ...(between && { between }),
  };
}

/** Counts each distinct item, the commonest first. Ties keep their order. */
export function commonest<T>(items: Iterable<T>): [T, number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

/** Names the three commonest tasks, in an order that does not depend on their counts. */
export function commonTasks(tasks: (string | null)[]): string[] {
  return commonest(tasks)
    .map(([task]) => task ?? '(none)')
    .slice(0, 3)
    .sort();
}

/** This stands in for `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
