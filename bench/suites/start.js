import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTurns, node, REPO, runback, scratch } from '../support/measure.js';

const TRIVIAL = `import { defineGame } from 'runback';
export default defineGame({
  name: 'trivial',
  create: ({ seed }) => ({ seed, count: 0 }),
  tick: (world) => void world.count++,
  status: (world) => (world.count === 20 ? { outcome: 'won' } : {}),
  save: (world) => world,
});`;

export default async function* start() {
  const [trivial, starter] = [scratch(), scratch()];
  writeFileSync(join(trivial, 'runback.game.ts'), TRIVIAL);
  await runback(['init'], starter);
  for (const [name, dir] of [
    ['a trivial game', trivial],
    ['the starter game, which uses zod', starter],
  ]) {
    const play = () => node([join(REPO, 'bin/runback.js'), 'start', 'seed=1'], dir);
    await play();
    const [ours, empty] = await inTurns(21, play, () => node(['-e', '0']));
    const ratio = ours.seconds / empty.seconds;
    yield {
      work: `\`start\` on a warm build of ${name}: ${Math.round(ours.seconds * 1000)} ms`,
      beside: `\`node -e 0\`: ${Math.round(empty.seconds * 1000)} ms`,
      measured: `${ratio.toFixed(1)} times as long`,
      goal: '10 or less',
      met: ratio <= 10,
    };
  }
}
