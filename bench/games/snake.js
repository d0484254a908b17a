// A snake must grow to 40 on a board of 12 by 12, where each apple falls by chance.
import { createRandom } from 'runback';

const SIZE = 12;
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const isAt = (a, b) => a.x === b.x && a.y === b.y;

export default {
  name: 'snake',
  ticksPerSecond: 8,
  limits: { overallTimeoutS: 600 },
  create: ({ seed }) => ({
    ...{ body: [{ x: 2, y: 6 }], heading: 'right', apple: { x: 8, y: 6 }, dead: false },
    dice: createRandom(seed).int(1, 2 ** 30),
  }),
  moves: () => Object.keys(STEPS),
  tick(world, [move]) {
    const { body } = world;
    world.heading = move ?? world.heading;
    const [dx, dy] = STEPS[world.heading];
    const head = { x: body[0].x + dx, y: body[0].y + dy };
    const isInside = Math.min(head.x, head.y) >= 0 && Math.max(head.x, head.y) < SIZE;
    world.dead = !isInside || body.some((part) => isAt(part, head));
    body.unshift(head);
    if (!isAt(head, world.apple)) body.pop();
    while (body.some((part) => isAt(part, world.apple))) {
      world.dice = (world.dice * 48271) % 2147483647;
      world.apple = { x: world.dice % SIZE, y: (world.dice >> 8) % SIZE };
    }
  },
  status({ dead, body }) {
    if (dead) return { outcome: 'lost' };
    return body.length >= 40 ? { outcome: 'won' } : {};
  },
  save: (world) => world,
  load: (world) => world,
};
