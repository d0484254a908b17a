// The tank's way along the route, and what it tries when it gets no further.
import { distance, type Point, seconds } from '../sim/arithmetic.js';
import { UNREACHABLE } from '../sim/grid.js';
import type { Layout, Placed } from '../sim/layout.js';
import { stepTo, WALK } from '../sim/movement.js';
import { clearBarrier, happen } from '../sim/script.js';
import { memberOf, type Scene, TANK, type World } from '../sim/world.js';

const TRAIL_LENGTH = 6;
/** The tank waits for anyone further behind than this. */
const STRAGGLER = 7;
/** To work a lever or a lock. */
const HANDLE_TICKS = seconds(3);

type Barrier = Layout['barriers'][number];

/** Takes the tank one step on, if it is time. Gives the reason if the party must pause. */
export function travel(scene: Scene, pace: number): string | undefined {
  const { world, layout } = scene;
  const { lead } = world;
  const tank = memberOf(world, TANK);
  const goal = layout.route[lead.objective];
  if (!goal || world.tick < tank.stepAt) return undefined;
  if (isDone(scene, goal)) {
    lead.objective++;
    resetLadder(world);
    return undefined;
  }
  const believed = believedClosed(scene, goal);
  const next = layout.grid.next(tank, goal, believed);
  const barrier = next && barrierOnStep(scene, next);
  if (barrier?.kind === 'door') return passDoor(scene, barrier);
  tank.task = 'leading';
  if (next && !barrier && world.party.every((member) => distance(member, tank) <= STRAGGLER)) {
    walk(world, next, pace);
  }
  const left = layout.grid.steps(tank, goal, believed);
  if (left < lead.closest) resetLadder(world, left);
  else climbLadder(scene, goal, barrier);
  return undefined;
}

function walk(world: World, to: Point, pace: number): void {
  const tank = memberOf(world, TANK);
  stepTo(world, tank, to, pace);
  if (world.lead.trail.push(to) > TRAIL_LENGTH) world.lead.trail.shift();
}

/** Like a bot with no client, the tank counts a trigger as done once it has stood there. */
function isDone(scene: Scene, goal: Placed): boolean {
  const { world } = scene;
  const tank = memberOf(world, TANK);
  const pack = world.packs.find(({ mark }) => mark === goal.mark);
  if (pack) return pack.state === 'dead';
  if (distance(tank, goal) > 0) return false;
  if (goal.kind === 'lever') {
    happen(scene, 'lever', goal.name);
    tank.stepAt = world.tick + HANDLE_TICKS;
  }
  return true;
}

/** What the tank plans round: shut doors where it can, and the rockfalls that it has met. */
function believedClosed({ world, layout }: Scene, goal: Point): number {
  const avoided = world.lead.avoids & world.closed;
  const withDoors = avoided | (world.closed & layout.doors);
  const reachable = layout.grid.steps(memberOf(world, TANK), goal, withDoors) !== UNREACHABLE;
  return reachable ? withDoors : avoided;
}

/** A diagonal step is stopped by what is on either corner too. */
function barrierOnStep({ world, layout }: Scene, to: Point): Barrier | undefined {
  const { grid } = layout;
  const { x, y } = memberOf(world, TANK);
  const bits = grid.barrierAt(to.x, to.y) | grid.barrierAt(x, to.y) | grid.barrierAt(to.x, y);
  return bits & world.closed
    ? layout.barriers.find(({ bit }) => bit & bits & world.closed)
    : undefined;
}

function passDoor(scene: Scene, door: Barrier): string | undefined {
  const { world } = scene;
  const tank = memberOf(world, TANK);
  if (door.opensWith && !world.happened.includes(door.opensWith)) {
    tank.task = 'paused';
    return `${door.name} is shut, and waits for ${door.opensWith}`;
  }
  clearBarrier(scene, door);
  tank.stepAt = world.tick + HANDLE_TICKS;
  return undefined;
}

export function resetLadder({ lead, tick }: World, closest = UNREACHABLE): void {
  lead.closest = closest;
  lead.closestAt = tick;
  lead.rung = 0;
  lead.stalled = null;
}

interface Rung {
  name: string;
  /** Seconds since the tank last got any closer. */
  afterS: number;
  attempt(scene: Scene, goal: Placed, rockfall: Barrier | undefined): void;
}

/** From the cheapest remedy to the dearest. */
const LADDER: Rung[] = [
  {
    name: 'sidestep',
    afterS: 4,
    attempt(scene, goal) {
      const { world, layout } = scene;
      const believed = believedClosed(scene, goal);
      const aside = layout.grid
        .neighbours(memberOf(world, TANK), world.closed)
        .find((tile) => layout.grid.steps(tile, goal, believed) <= world.lead.closest);
      if (aside) walk(world, aside, WALK);
    },
  },
  {
    name: 'replan',
    afterS: 8,
    attempt({ world, layout }, goal, rockfall) {
      const tank = memberOf(world, TANK);
      if (!rockfall || layout.grid.steps(tank, goal, world.closed) === UNREACHABLE) return;
      world.lead.avoids |= rockfall.bit;
      resetLadder(world);
    },
  },
  {
    name: 'dig',
    afterS: 20,
    attempt(scene, _goal, rockfall) {
      if (rockfall) clearBarrier(scene, rockfall);
    },
  },
];

function climbLadder(scene: Scene, goal: Placed, rockfall: Barrier | undefined): void {
  const { world, emit } = scene;
  const { lead } = world;
  const rung = LADDER[lead.rung];
  if (!rung) {
    memberOf(world, TANK).task = 'stalled';
    lead.stalled =
      lead.closest === 0
        ? `${goal.name} is not where the route leads`
        : `no way on to ${goal.name}`;
  } else if (world.tick - lead.closestAt >= seconds(rung.afterS)) {
    lead.rung++;
    emit('recovery', { rung: rung.name, objective: goal.name, blockedBy: rockfall?.name });
    rung.attempt(scene, goal, rockfall);
  }
}
