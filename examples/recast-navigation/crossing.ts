// Crossing: two crowds swap rooms through one door. Lengths are in metres.
import { Crowd, type CrowdAgent, init, type Vector3 } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';

export const STEPS_PER_SECOND = 20;
export const HALL = { width: 36, height: 20 };
/** Between the rooms. */
const WALL = { from: 17, to: 19 };
const CROWD_SIZE = 40;
const BODY = { radius: 0.4, maxSpeed: 1.5, maxAcceleration: 8 };
/** A walker has arrived once it is this far past the wall. */
const CLEAR = 8;

export interface Walker {
  body: CrowdAgent;
  heading: 'east' | 'west';
  arrived: boolean;
}

export interface World {
  door: number;
  crowd: Crowd;
  walkers: Walker[];
}

export function isFloor(door: number, x: number, y: number): boolean {
  const top = Math.floor((HALL.height - door) / 2);
  return x < WALL.from || x >= WALL.to || (y >= top && y < top + door);
}

export async function newGame(door: number, shuffle: <T>(items: T[]) => T[]): Promise<World> {
  await init();
  const crowd = new Crowd(buildNavMesh(door), {
    maxAgents: 2 * CROWD_SIZE,
    maxAgentRadius: BODY.radius,
  });
  const walkers = (['east', 'west'] as const).flatMap((heading) => {
    const [home, away] = heading === 'east' ? [1, HALL.width - 7] : [HALL.width - 7, 1];
    const goals = shuffle(spotsFrom(away));
    return shuffle(spotsFrom(home))
      .slice(0, CROWD_SIZE)
      .map((start, index) => {
        const body = crowd.addAgent(start, BODY);
        body.requestMoveTarget(goals[index] as Vector3);
        return { body, heading, arrived: false };
      });
  });
  return { door, crowd, walkers };
}

export function step({ crowd, walkers }: World) {
  crowd.update(1 / STEPS_PER_SECOND);
  for (const walker of walkers) {
    const { x } = walker.body.position();
    walker.arrived ||= walker.heading === 'east' ? x > WALL.to + CLEAR : x < WALL.from - CLEAR;
  }
}

/** The garbage collector does not free what lives in WebAssembly memory. */
export function free({ crowd }: World) {
  crowd.destroy();
  crowd.navMesh.destroy();
}

/** The middles of the tiles in six columns. Recast's ground is x and z. */
function spotsFrom(left: number): Vector3[] {
  return Array.from({ length: 6 * (HALL.height - 2) }, (_, index) => ({
    x: left + (index % 6) + 0.5,
    y: 0,
    z: 1.5 + Math.floor(index / 6),
  }));
}

function buildNavMesh(door: number) {
  const corners: number[] = [];
  const triangles: number[] = [];
  for (let x = 0; x < HALL.width; x++) {
    for (let z = 0; z < HALL.height; z++) {
      if (!isFloor(door, x, z)) continue;
      triangles.push(...[0, 1, 2, 0, 2, 3].map((corner) => corners.length / 3 + corner));
      corners.push(x, 0, z, x, 0, z + 1, x + 1, 0, z + 1, x + 1, 0, z);
    }
  }
  // `walkableRadius` is in cells of `cs`: walkers keep their middles half a metre from a wall.
  const built = generateSoloNavMesh(corners, triangles, { cs: 0.25, walkableRadius: 2 });
  if (!built.success) throw new Error(built.error);
  return built.navMesh;
}
