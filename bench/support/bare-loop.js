// The yardstick for a plan: one share of its seeds, on its own bundle.
import { play } from './bare-play.js';
import { gameLoader } from './game-loader.js';

const work = JSON.parse(process.argv[2]);
const { script, plan, share, shares } = work;
const loadGame = gameLoader(script);

let game;
let successes = 0;
for (let index = share; index < plan.total; index += shares) {
  if (!game || plan.isolate) game = await loadGame();
  if (await play(game, plan.seed + index, work)) successes++;
}
console.log(successes);
