// The yardstick for a plan: the same bundle and hooks, and nothing else. No verdicts but the
// outcome and a wipe, no recording, no metrics, no hash, no watchdog and no store.
import * as runback from 'runback';
import { gameLoader } from './game-loader.js';

const { script, plan, wipeTicks, lastTick, share, shares } = JSON.parse(process.argv[2]);
const loadGame = gameLoader(script);

async function play(game, seed) {
  const setup = { scenario: plan.scenario, seed, options: plan.options };
  const world = await game.create(setup);
  const bot = game.bot?.({ ...setup, random: runback.createRandom(seed, 'runback:bot').next });
  const invariants = Object.values(game.invariants ?? {});
  const emit = () => {};
  let wipedFor = 0;
  for (let tick = 0; tick <= lastTick; tick++) {
    const { outcome, wiped } = game.status(world, tick);
    for (const holds of invariants) if (!holds(world)) return false;
    if (outcome) return outcome === 'won';
    wipedFor = wiped ? wipedFor + 1 : 0;
    if (wipedFor > wipeTicks) return false;
    const inputs = bot ? bot(world, tick) : [];
    const result = game.tick(world, Array.isArray(inputs) ? inputs : await inputs, { tick, emit });
    if (result?.then) await result;
  }
  return false;
}

let game;
let successes = 0;
for (let index = share; index < plan.total; index += shares) {
  if (!game || plan.isolate) game = await loadGame();
  if (await play(game, plan.seed + index)) successes++;
}
console.log(successes);
