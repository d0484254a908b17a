// The script that people write by hand: run by tsx, it imports the game's source and loops.
import { play } from './bare-play.js';

const work = JSON.parse(process.argv[2]);
const { default: game } = await import(work.source);
let successes = 0;
for (let index = 0; index < work.plan.total; index++) {
  if (await play(game, work.plan.seed + index, work)) successes++;
}
console.log(successes);
