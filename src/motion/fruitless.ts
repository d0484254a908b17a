// A healthy searcher may go ten times its usual wait without work, but it covers new ground meanwhile.
// So an agent is given less time the more often it comes back to the same tiles.
import { type AgentMatch, commonTasks, type ZoneTile } from './agent-match.js';
import { matchOf, type Track } from './tracks.js';

/** An agent may go this many of its longest waits without work, divided by its moves for each tile. */
const WAITS_ON_NEW_GROUND = 32;
const MIN_WAITS = 3;
const MIN_MOVES = 4;
const MAX_TILES = 64;

export function fruitless(track: Track): AgentMatch | undefined {
  const { full, pastWork, places, stills, tasks, team } = track;
  if (!full || !pastWork) return undefined;
  const movedAt = (at: number) => at > 0 && !stills[at] && places[at] !== places[at - 1];
  const moves = [...places.keys()].filter(movedAt);
  const keepsMoving = moves.length >= MIN_MOVES && (moves.at(-1) as number) >= 0.75 * places.length;
  const route = [...new Set(places.toReversed())];
  const waits = pastWork.waited / pastWork.longestWait;
  const allowed = Math.max(MIN_WAITS, (WAITS_ON_NEW_GROUND * route.length) / moves.length);
  if (!keepsMoving || waits < allowed) return undefined;
  const between = commonTasks(tasks);
  const group = [(route[0] as ZoneTile).zone, team, between];
  return {
    ...matchOf('fruitless', track, 0, route.slice(0, MAX_TILES), group),
    sinceTick: pastWork.roseAt,
    ...(between.length > 1 && { between }),
  };
}
