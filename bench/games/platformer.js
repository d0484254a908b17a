// Forty platforms over a pit, in floats, with a saw that swings over every third one.
import { createRandom } from 'runback';

function levelOf(seed) {
  const random = createRandom(seed);
  let [left, top] = [-2, 0];
  return Array.from({ length: 40 }, () => {
    const platform = { left, right: left + 2.5 + 3 * random.next(), top };
    left = platform.right + 1.5 + 1.5 * random.next();
    top += 2 * random.next() - 1;
    return platform;
  });
}

export default {
  name: 'platformer',
  ticksPerSecond: 30,
  limits: { overallTimeoutS: 300 },
  create: ({ seed }) => ({
    level: levelOf(seed),
    state: { x: 0, y: 0, vx: 0, vy: 0, onGround: true, time: 0, dead: false },
  }),
  moves: () => ['left', 'right', 'jump'],
  tick({ level, state }, [move]) {
    const from = state.y;
    state.time += 1 / 30;
    state.vx += move === 'right' ? 0.03 : move === 'left' ? -0.03 : 0;
    state.vx *= 0.88;
    state.vy = move === 'jump' && state.onGround ? 0.36 : state.vy - 0.03;
    state.x += state.vx;
    state.y += state.vy;
    const at = level.findLastIndex(({ left }) => left <= state.x);
    const { left, right, top } = level[Math.max(0, at)];
    state.onGround = at >= 0 && state.x <= right && from >= top && state.y <= top;
    if (state.onGround) [state.y, state.vy] = [top, 0];
    const saw = (left + right) / 2 + Math.sin(2 * state.time + at);
    const isCut = at % 3 === 2 && Math.hypot(state.x - saw, state.y - top) < 0.4;
    state.dead = isCut || state.y < top - 6;
  },
  status({ level, state }) {
    if (state.dead) return { outcome: 'lost' };
    return state.onGround && state.x >= level.at(-1).left ? { outcome: 'won' } : {};
  },
  save: ({ state }) => state,
  load: (state, { seed }) => ({ level: levelOf(seed), state }),
};
