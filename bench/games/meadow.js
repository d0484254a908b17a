// A state of 4,000 fields: a thousand sheep wander, while a shepherd rings six bells in their order.
import { createRandom } from 'runback';

const SIZE = 96;
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const clamp = (value) => Math.max(0, Math.min(SIZE - 1, value));
/** A fence crosses the meadow at every 24th column, with a gate at one end. */
const isFence = (x, y) => x % 24 === 23 && x < 90 && (x % 48 === 23 ? y < 88 : y > 7);

export default {
  name: 'meadow',
  ticksPerSecond: 10,
  limits: { overallTimeoutS: 1200 },
  create({ seed }) {
    const random = createRandom(seed);
    const spot = () => ({ x: random.int(0, SIZE - 1), y: random.int(0, SIZE - 1) });
    return {
      sheep: Array.from({ length: 1000 }, () => ({ ...spot(), wool: 0, grazing: false })),
      bells: [3, 0, 2, 0, 3, 1].map((pen) => ({
        x: 24 * pen + random.int(3, 19),
        y: random.int(3, 92),
      })),
      shepherd: { x: 0, y: 0 },
      rung: 0,
      dice: seed,
    };
  },
  moves: () => Object.keys(STEPS),
  tick(world, [move], { tick }) {
    const { shepherd, bells } = world;
    const [dx, dy] = STEPS[move] ?? [0, 0];
    const [x, y] = [clamp(shepherd.x + dx), clamp(shepherd.y + dy)];
    if (!isFence(x, y)) [shepherd.x, shepherd.y] = [x, y];
    const bell = bells[world.rung];
    if (bell && Math.abs(bell.x - x) <= 3 && Math.abs(bell.y - y) <= 3) world.rung++;
    for (let at = tick % 250; at < 1000; at += 250) {
      const sheep = world.sheep[at];
      // The shepherd startles the flock, so no sheep is a mere clock.
      world.dice = (Math.imul(world.dice, 1664525) + 1013904223 + dx) >>> 0;
      sheep.x = clamp(sheep.x + ((world.dice >>> 8) % 3) - 1);
      sheep.y = clamp(sheep.y + ((world.dice >>> 16) % 3) - 1);
      sheep.grazing = world.dice >>> 31 === 1;
      if (sheep.grazing) sheep.wool += 0.25;
    }
  },
  status: ({ rung, bells }) => (rung === bells.length ? { outcome: 'won' } : {}),
  save: (world) => world,
  load: (world) => world,
};
