// Twelve rooms in a row, with no `load`. Each door has a code of three presses, and guards come in time.
import { createRandom } from 'runback';

const ROOMS = 12;
const BUTTONS = ['red', 'green', 'blue', 'white', 'black'];

export default {
  name: 'vault',
  limits: { overallTimeoutS: 300 },
  create({ seed }) {
    const random = createRandom(seed);
    const codes = Array.from({ length: ROOMS }, () => random.shuffle([...BUTTONS]).slice(0, 3));
    return { codes, random, room: 0, unlocked: 0, lamps: 0, alarm: 0, noise: 0 };
  },
  moves: () => [...BUTTONS, 'forward', 'back'],
  tick(world, [move]) {
    world.noise = world.random.next();
    if (move === 'back') [world.room, world.lamps] = [Math.max(0, world.room - 1), 0];
    else if (move === 'forward') world.room = Math.min(world.unlocked, world.room + 1);
    else if (!move || world.room < world.unlocked) return;
    else if (move !== world.codes[world.room][world.lamps])
      [world.lamps, world.alarm] = [0, world.alarm + 1];
    else if (++world.lamps === 3) [world.lamps, world.unlocked] = [0, world.unlocked + 1];
  },
  status({ room, alarm }) {
    if (alarm >= 60) return { outcome: 'lost' };
    return room === ROOMS ? { outcome: 'won' } : {};
  },
  save: ({ codes, random, ...rest }) => ({ ...rest, random: random.state }),
};
