// One run with the game's hooks and nothing else: no verdicts but those that end it as soon, no
// recording, no metrics, no hash, no watchdog and no store.
import { createRandom } from 'runback';

/** Says whether it was won. */
export async function play(game, seed, { plan, ...ends }) {
  const setup = { scenario: plan.scenario, seed, options: plan.options };
  const world = await game.create(setup);
  const won = await playOut(game, world, setup, ends);
  game.dispose?.(world);
  return won;
}

async function playOut(game, world, setup, { wipeTicks, lastTick, progressTicks }) {
  const { seed } = setup;
  const bot = game.bot?.({ ...setup, random: createRandom(seed, 'runback:bot').next });
  const invariants = Object.values(game.invariants ?? {});
  const emit = () => {};
  let [wipedFor, highest, highestAt] = [0, -Infinity, Infinity];
  for (let tick = 0; tick <= lastTick; tick++) {
    const { outcome, wiped, progress } = game.status(world, tick);
    for (const holds of invariants) if (!holds(world)) return false;
    if (outcome) return outcome === 'won';
    wipedFor = wiped ? wipedFor + 1 : 0;
    if (progress > highest) [highest, highestAt] = [progress, tick];
    if (wipedFor > wipeTicks || tick - highestAt >= progressTicks) return false;
    const inputs = bot ? bot(world, tick) : [];
    const result = game.tick(world, Array.isArray(inputs) ? inputs : await inputs, { tick, emit });
    if (result?.then) await result;
  }
  return false;
}
