// The towers of Hanoi with seven discs, from a shuffled start, in at most 400 moves.
import { createRandom } from 'runback';

const DISCS = 7;
const PAIRS = [0, 1, 2].flatMap((from) => [0, 1, 2].map((to) => ({ from, to })));

export default {
  name: 'hanoi',
  limits: { overallTimeoutS: 400 },
  create({ seed }) {
    const random = createRandom(seed);
    const pegs = [[DISCS, DISCS - 1], [], []];
    for (let disc = DISCS - 2; disc > 0; disc--) random.pick(pegs).push(disc);
    return { pegs };
  },
  moves: ({ pegs }) => PAIRS.filter(({ from, to }) => pegs[from].at(-1) < (pegs[to].at(-1) ?? 99)),
  tick({ pegs }, [move]) {
    if (move) pegs[move.to].push(pegs[move.from].pop());
  },
  status: ({ pegs }) => (pegs[2].length === DISCS ? { outcome: 'won' } : {}),
  save: (world) => world,
  load: (world) => world,
};
