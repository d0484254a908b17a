// Three crates must be pushed onto their marks. A level is made by pulling them off, so it can be solved.
import { createRandom } from 'runback';

const WIDTH = 9;
const ROOM =
  '######### #...#...# #.......# #.#...#.# #...#...# #.......# #..#....# #########'.replaceAll(
    ' ',
    '',
  );
const MARKS = [10, 34, 58];
const STEPS = { up: -WIDTH, down: WIDTH, left: -1, right: 1 };
const isFree = (crates, at) => ROOM[at] === '.' && !crates.includes(at);
const levels = new Map();

function levelOf(seed) {
  const random = createRandom(seed);
  const distance = (a, b) =>
    Math.abs((a % WIDTH) - (b % WIDTH)) + Math.abs(Math.floor(a / WIDTH) - Math.floor(b / WIDTH));
  const spread = ({ crates }) =>
    crates.reduce((sum, at) => sum + Math.min(...MARKS.map((mark) => distance(at, mark))), 0);
  const world = { player: 22, crates: [...MARKS] };
  let best = structuredClone(world);
  for (let turn = 0; turn < 3000; turn++) {
    const step = random.pick(Object.values(STEPS));
    if (!isFree(world.crates, world.player + step)) continue;
    const pulled = world.crates.indexOf(world.player - step);
    if (pulled >= 0) world.crates[pulled] = world.player;
    world.player += step;
    if (spread(world) > spread(best)) best = structuredClone(world);
  }
  return best;
}

export default {
  name: 'crates',
  limits: { overallTimeoutS: 500 },
  create({ seed }) {
    if (!levels.has(seed)) levels.set(seed, levelOf(seed));
    return structuredClone(levels.get(seed));
  },
  moves: () => Object.keys(STEPS),
  tick(world, [move]) {
    if (!move) return;
    const { crates } = world;
    const to = world.player + STEPS[move];
    const pushed = crates.indexOf(to);
    if (pushed >= 0 && isFree(crates, to + STEPS[move])) crates[pushed] += STEPS[move];
    if (isFree(crates, to)) world.player = to;
  },
  status: ({ crates }) => (MARKS.every((mark) => crates.includes(mark)) ? { outcome: 'won' } : {}),
  save: (world) => world,
  load: (world) => world,
};
