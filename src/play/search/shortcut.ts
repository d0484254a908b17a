// Random play wanders, and a long route costs replays and runs into the game's limits. A shortcut
// leaves out the stretches that came back to where they began. Only playing it shows where it leads.
import type { InputLog } from '../../formats/recording.js';
import type { Branch, Point } from './routes.js';

/** A shortcut is worth playing if it takes less than this share of the route's ticks. */
const MOST_SHARE = 0.85;

export interface Shortcut {
  start: Point;
  /** These inputs lead from `start` to `endTick`. */
  log: InputLog;
  endTick: number;
}

export function shortcutTo(point: Point, root: Point): Shortcut | undefined {
  const { ticks, cells } = looksTo(point);
  const lastOf = new Map(cells.map((cell, at) => [cell, at]));
  const firstLoop = cells.findIndex((cell, at) => lastOf.get(cell) !== at);
  if (firstLoop < 0) return undefined;
  let start = point;
  while (start.tick > (ticks[firstLoop] as number)) start = start.before ?? root;
  const played = point.branch.logBetween(start.tick, point.tick);
  const log: InputLog = { ticks: [], inputs: [] };
  let [keptFrom, skipped, next] = [start.tick, 0, 0];
  const keepUntil = (endTick: number) => {
    for (; (played.ticks[next] ?? Infinity) < endTick; next++) {
      if ((played.ticks[next] as number) < keptFrom) continue;
      log.ticks.push((played.ticks[next] as number) - skipped);
      log.inputs.push(played.inputs[next] ?? null);
    }
  };
  for (let at = firstLoop; at < cells.length; at++) {
    const loopTick = ticks[at] as number;
    keepUntil(loopTick);
    at = lastOf.get(cells[at] as number) as number;
    keptFrom = ticks[at] as number;
    skipped += keptFrom - loopTick;
  }
  keepUntil(point.tick);
  const endTick = point.tick - skipped;
  return endTick < MOST_SHARE * point.tick ? { start, log, endTick } : undefined;
}

function looksTo(point: Point): Branch['looks'] {
  const looks: Branch['looks'] = { ticks: [], cells: [] };
  let end = point.tick;
  for (let branch: Branch | undefined = point.branch; branch; branch = branch.parent) {
    const { ticks, cells } = branch.looks;
    for (let at = ticks.length - 1; at >= 0; at--) {
      if ((ticks[at] as number) > end) continue;
      looks.ticks.push(ticks[at] as number);
      looks.cells.push(cells[at] as number);
    }
    end = Math.min(end, branch.fromTick - 1);
  }
  return { ticks: looks.ticks.reverse(), cells: looks.cells.reverse() };
}
