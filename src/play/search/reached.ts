// Notes the tiles that the agents of one seed have stood on.
import type { ReachedTiles } from '../../formats/search.js';
import { isObject } from '../../state/json.js';
import type { ObservedRun } from '../observer.js';

const MAX_TILES = 500_000;
/** Two tiles have one key only if they lie this far apart. */
const ROW = 2 ** 24;

export class TileLog {
  private readonly zones = new Map<string, { keys: Set<number>; fresh: ReachedTiles['tiles'] }>();
  private size = 0;

  /** Gives the number of agents. */
  look({ read, game }: ObservedRun): number {
    let agents = 0;
    for (const agent of read.uncheckedAgents()) {
      agents++;
      if (!isObject(agent)) continue;
      const x = Math.floor(Number(agent.x) / game.cellSize);
      const y = Math.floor(Number(agent.y) / game.cellSize);
      if (Number.isFinite(x + y)) this.add(String(agent.zone ?? 'main'), x, y);
    }
    return agents;
  }

  add(zone: string, x: number, y: number): void {
    if (this.size >= MAX_TILES) return;
    const known = this.zones.get(zone) ?? { keys: new Set(), fresh: [] };
    if (known.keys.has(y * ROW + x)) return;
    this.zones.set(zone, known);
    known.keys.add(y * ROW + x);
    known.fresh.push([x, y]);
    this.size++;
  }

  /** Gives the tiles that are new since the last call. */
  take(seed: number): ReachedTiles[] {
    return [...this.zones].flatMap(([zone, { fresh }]) =>
      fresh.length > 0 ? { seed, zone, tiles: fresh.splice(0) } : [],
    );
  }
}
