// Counts of replays, which are the same on every machine.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { runback, scratch } from '../support/measure.js';

const TOTAL = 5000;
const PLACEMENTS = [
  [1234, 3456, 4999],
  [0, 2500, 4999],
  [0, 1, 4999],
  [4000, 4500, 4999],
  [4997, 4998, 4999],
  [700, 2100, 3900],
  [2499, 2500, 2501],
  [0, 1, 2],
];

/** The input of each tick is its number. Where the third is not the last, the crash waits for that. */
const gameThatNeeds = (needed) => `import { defineGame } from 'runback';
export default defineGame({
  name: 'three',
  limits: { overallTimeoutS: ${TOTAL} },
  create: () => ({ seen: 0 }),
  bot: () => (world, tick) => [tick],
  tick(world, inputs, { tick }) {
    for (const input of inputs) if ([${needed}].includes(input)) world.seen++;
    if (world.seen === 3 && tick >= ${needed[2] === TOTAL - 1 ? 0 : TOTAL - 1}) throw new Error('all three');
  },
  status: () => ({}),
  save: (world) => world,
});`;

/** It has no ticks to remove, may not shrink an input's value, and repeats a candidate for free. */
function fastCheckReplays(needed) {
  const inputs = Array.from({ length: TOTAL }, (_, index) => index);
  const arbitraries = [fc.array(fc.noShrink(fc.nat()), { maxLength: TOTAL }), fc.subarray(inputs)];
  const counts = arbitraries.map((arbitrary) => {
    const tried = new Set();
    const survives = (candidate) => {
      tried.add(candidate.join());
      return !needed.every((input) => candidate.includes(input));
    };
    const { counterexample } = fc.check(fc.property(arbitrary, survives), {
      examples: [[inputs]],
      numRuns: 1,
    });
    if (counterexample[0].join() !== needed.join()) throw new Error('fast-check did not shrink.');
    return tried.size;
  });
  return Math.min(...counts);
}

export default async function* shrink() {
  for (const needed of PLACEMENTS) {
    const dir = scratch();
    writeFileSync(join(dir, 'runback.game.ts'), gameThatNeeds(needed));
    await runback(['start', 'seed=1'], dir);
    const { before, inputs, replays } = await runback(['shrink', 'last', '--out', 'a.json'], dir);
    const exact =
      before.inputs === TOTAL && inputs.map(({ input }) => input).join() === `${needed}`;
    const theirs = fastCheckReplays(needed);
    yield {
      work: `\`shrink\` of 5,000 inputs to those at ${needed.join(', ')}: ${replays} replays`,
      beside: `fast-check, the better of \`array\` and \`subarray\`: ${theirs}`,
      measured: `${(replays / theirs).toFixed(2)} times as many`,
      goal: '1 or less',
      met: exact && replays <= theirs,
    };
  }
}
