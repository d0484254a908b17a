// A scene places the agents at a tick that may fall between two frames.
import type { Agent } from '../../../../game/contract.js';
import type { Frame } from '../../../../play/frames.js';
import { type FrameBuffer, TRAIL_FRAMES } from './frame-buffer.js';

export interface Point {
  x: number;
  y: number;
}

export interface Scene {
  frame: Frame | undefined;
  /** In a game on whole tiles, agents stand at the middle of their tiles, and apart where they share one. */
  agents: Agent[];
  /** The trails are drawn from these earlier frames' agents, oldest first. */
  past: Agent[][];
}

/** A longer move between two frames is a jump, and is neither animated nor given a trail. */
export const MAX_STEP_TILES = 12;

const spread = new WeakMap<Frame, Agent[]>();

function placeOnTiles(frame: Frame): Agent[] {
  const agents = spread.get(frame) ?? spreadOut(frame.agents);
  spread.set(frame, agents);
  return agents;
}

function spreadOut(agents: Agent[]): Agent[] {
  const tileOf = ({ zone, x, y }: Agent) => `${x},${y},${zone}`;
  const sharing = new Map<string, Agent[]>();
  for (const agent of agents)
    sharing.set(tileOf(agent), [...(sharing.get(tileOf(agent)) ?? []), agent]);
  return agents.map((agent) => {
    const all = sharing.get(tileOf(agent)) as Agent[];
    const angle = (2 * Math.PI * all.indexOf(agent)) / all.length;
    const away = all.length > 1 ? 0.3 : 0;
    return {
      ...agent,
      x: agent.x + 0.5 + away * Math.cos(angle),
      y: agent.y + 0.5 + away * Math.sin(angle),
    };
  });
}

export function sceneAt(buffer: FrameBuffer, tick: number): Scene {
  const index = buffer.indexAt(tick);
  const [frame, next] = [buffer.frames[index], buffer.frames[index + 1]];
  if (!frame) return { frame, agents: [], past: [] };
  const place = buffer.onTiles ? placeOnTiles : ({ agents }: Frame) => agents;
  const share = next && tick > frame.tick ? (tick - frame.tick) / (next.tick - frame.tick) : 0;
  const later = new Map(next && share > 0 ? place(next).map((agent) => [agent.id, agent]) : []);
  const agents = place(frame).map((agent) => {
    const to = later.get(agent.id);
    if (
      !to ||
      to.zone !== agent.zone ||
      Math.hypot(to.x - agent.x, to.y - agent.y) > MAX_STEP_TILES
    )
      return agent;
    return {
      ...agent,
      x: agent.x + (to.x - agent.x) * share,
      y: agent.y + (to.y - agent.y) * share,
    };
  });
  const earlier = buffer.frames.slice(Math.max(0, index - 4 * TRAIL_FRAMES), index + 1);
  const every = Math.ceil(earlier.length / (TRAIL_FRAMES + 1));
  return { frame, agents, past: earlier.filter((_, at) => at % every === 0).map(place) };
}
