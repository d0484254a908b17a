import type { Agent } from '../game/contract.js';
import type { Finding, FindingKind, Tile } from './finding.js';

export const zoneOf = (agent: Agent) => agent.zone ?? 'main';

export function tileOf({ x, y }: Agent, cellSize: number): Tile {
  // Adding 0 turns -0 into 0.
  return [Math.floor(x / cellSize) + 0, Math.floor(y / cellSize) + 0];
}

/** One agent's part in a finding. Those with equal `kind` and `group` make one. */
export interface Sighting {
  kind: FindingKind;
  group: string;
  id: Agent['id'];
  team: string | null;
  task: string | null;
  zone: string;
  tiles: Tile[];
  /** Its tiles in other zones. */
  elsewhere?: { zone: string; tile: Tile }[];
  sinceTick: number | null;
  tileKind?: string;
  between?: string[];
}

export function groupSightings(sightings: Sighting[]): Finding[] {
  const groups = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    const key = `${sighting.kind} ${sighting.group}`;
    const group = groups.get(key);
    if (group) group.push(sighting);
    else groups.set(key, [sighting]);
  }
  return Array.from(groups.values(), toFinding);
}

function toFinding(group: Sighting[]): Finding {
  const { kind, team, tileKind, between } = group[0] as Sighting;
  const [zone] = commonest(group.map((it) => it.zone))[0] as [string, number];
  const tasks = commonest(group.flatMap(({ task }) => task ?? [])).map(([task, agents]) => ({
    task,
    agents,
  }));
  const places = group.flatMap((it) => [
    ...it.tiles.map((tile) => ({ zone: it.zone, tile })),
    ...(it.elsewhere ?? []),
  ]);
  const tilesIn = (wanted: string) => {
    const there = places.filter((place) => place.zone === wanted);
    return [...new Map(there.map(({ tile }) => [String(tile), tile])).values()];
  };
  const elsewhere = [...new Set(places.map((place) => place.zone))]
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

/** Each distinct item with its count, the commonest first. Ties keep their order. */
export function commonest<T>(items: Iterable<T>): [T, number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}
