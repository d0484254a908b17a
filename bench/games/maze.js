// A maze of 41 by 41 tiles. Four keys lie in its corners, and each appears once the last is held.
import { createRandom } from 'runback';

const SIZE = 41;
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const KEYS = [
  [39, 39],
  [1, 39],
  [39, 1],
  [21, 21],
];
const mazes = new Map();

function mazeOf(seed) {
  if (mazes.has(seed)) return mazes.get(seed);
  const random = createRandom(seed);
  const open = new Uint8Array(SIZE * SIZE);
  const dig = (x, y) => {
    open[y * SIZE + x] = 1;
    for (const [dx, dy] of random.shuffle(Object.values(STEPS))) {
      const [toX, toY] = [x + 2 * dx, y + 2 * dy];
      if (toX < 0 || toY < 0 || toX >= SIZE || toY >= SIZE || open[toY * SIZE + toX]) continue;
      open[(y + dy) * SIZE + x + dx] = 1;
      dig(toX, toY);
    }
  };
  dig(1, 1);
  mazes.set(seed, open);
  return open;
}

export default {
  name: 'maze',
  limits: { overallTimeoutS: 10_000 },
  create: ({ seed }) => ({ open: mazeOf(seed), state: { x: 1, y: 1, keys: 0, turn: 0 } }),
  moves: () => Object.keys(STEPS),
  tick({ open, state }, [move]) {
    const [dx, dy] = STEPS[move] ?? [0, 0];
    state.turn++;
    if (!open[(state.y + dy) * SIZE + state.x + dx]) return;
    state.x += dx;
    state.y += dy;
    const key = KEYS[state.keys];
    if (key?.[0] === state.x && key[1] === state.y) state.keys++;
  },
  status: ({ state }) => (state.keys === 4 && state.x + state.y === 2 ? { outcome: 'won' } : {}),
  save: ({ state }) => state,
  load: (state, { seed }) => ({ open: mazeOf(seed), state }),
};
