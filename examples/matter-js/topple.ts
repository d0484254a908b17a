// Topple: knock every block of a tower off its platform, with a few shots in a crosswind.
import Matter from 'matter-js';

const { Bodies, Body, Composite, Engine } = Matter;

export const STEPS_PER_SECOND = 60;
const CANNON = { x: 100, y: 400 };
/** In pixels a step. */
const SHOT_SPEED = 18;
/** How much faster a body falls after each step, under matter-js's default gravity. */
const GRAVITY = 0.001 * (1000 / STEPS_PER_SECOND) ** 2;

const PLATFORM = { y: 450, width: 90, height: 20 };
const BLOCKS = 8;
const BLOCK_HEIGHT = 30;
const RELOAD_STEPS = 90;
const PIT_Y = 600;

export interface World {
  engine: Matter.Engine;
  /** Those that have not yet fallen into the pit. */
  blocks: Matter.Body[];
  balls: Matter.Body[];
  /** What a ball gains sideways at each step. */
  wind: number;
  shotsLeft: number;
  /** Steps until the cannon can fire again. */
  reload: number;
}

export function newGame(shots: number, randomInt: (min: number, max: number) => number): World {
  const engine = Engine.create();
  const x = randomInt(500, 700);
  const top = PLATFORM.y - PLATFORM.height / 2;
  const blocks = Array.from({ length: BLOCKS }, (_, row) => {
    const y = top - (row + 0.5) * BLOCK_HEIGHT;
    return Bodies.rectangle(x + randomInt(-3, 3), y, randomInt(30, 50), BLOCK_HEIGHT);
  });
  const platform = Bodies.rectangle(x, PLATFORM.y, PLATFORM.width, PLATFORM.height, {
    isStatic: true,
  });
  Composite.add(engine.world, [platform, ...blocks]);
  return {
    engine,
    blocks,
    balls: [],
    wind: randomInt(-50, 50) / 1000,
    shotsLeft: shots,
    reload: 0,
  };
}

export const canFire = (world: World) => world.shotsLeft > 0 && world.reload === 0;

/** `angle` is in radians above the horizon. */
export function fire(world: World, angle: number) {
  if (!canFire(world)) return;
  const ball = Bodies.circle(CANNON.x, CANNON.y, 16, { density: 0.004, frictionAir: 0 });
  Body.setVelocity(ball, { x: SHOT_SPEED * Math.cos(angle), y: -SHOT_SPEED * Math.sin(angle) });
  Composite.add(world.engine.world, ball);
  world.balls.push(ball);
  world.shotsLeft--;
  world.reload = RELOAD_STEPS;
}

export function step(world: World) {
  for (const ball of world.balls) {
    Body.setVelocity(ball, { x: ball.velocity.x + world.wind, y: ball.velocity.y });
  }
  Engine.update(world.engine, 1000 / STEPS_PER_SECOND);
  world.blocks = dropFallen(world.engine, world.blocks);
  world.balls = dropFallen(world.engine, world.balls);
  if (world.reload > 0) world.reload--;
}

function dropFallen(engine: Matter.Engine, bodies: Matter.Body[]): Matter.Body[] {
  const fallen = bodies.filter((body) => body.position.y > PIT_Y);
  Composite.remove(engine.world, fallen);
  return bodies.filter((body) => !fallen.includes(body));
}

/** The flatter of the two angles that reach `target` in still air. */
export function aimAt(target: Matter.Vector): number {
  const range = target.x - CANNON.x;
  const rise = CANNON.y - target.y;
  const speed2 = SHOT_SPEED ** 2;
  const reach = speed2 ** 2 - GRAVITY * (GRAVITY * range ** 2 + 2 * rise * speed2);
  return Math.atan2(speed2 - Math.sqrt(Math.max(0, reach)), GRAVITY * range);
}
