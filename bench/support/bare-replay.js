// The yardstick for `analyze`: the same bundle and file, `create` and `tick`, and nothing else.
// It prints the agents, to show that it played the same game.
import { readFileSync } from 'node:fs';
import { gameLoader } from './game-loader.js';

const [script, file] = process.argv.slice(2);
const game = await gameLoader(script)();
const {
  scenario,
  seed,
  options,
  tick: lastTick,
  inputLog,
} = JSON.parse(readFileSync(file, 'utf8'));
const world = await game.create({ scenario, seed, options });
const emit = () => {};
for (let tick = 0, next = 0; tick < lastTick; tick++) {
  const inputs = [];
  while (inputLog[next]?.issuedAtTick === tick) inputs.push(inputLog[next++].input);
  game.tick(world, inputs, { tick, emit });
}
console.log(JSON.stringify([...game.agents(world)]));
