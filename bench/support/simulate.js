// boardgame.io's own `Simulate` in a loop, on the example's game, bots and seeds. Run by tsx.
import { createRequire } from 'node:module';
import { createRandom } from 'runback';
import { ConnectThree, createBots } from '../../examples/boardgame-io/connect-three.ts';

const require = createRequire(import.meta.url);
const { Simulate } = require('boardgame.io/ai');
const { InitializeGame } = require('boardgame.io/internal');

const { plan } = JSON.parse(process.argv[2]);
let successes = 0;
for (let seed = plan.seed; seed < plan.seed + plan.total; seed++) {
  const game = { ...ConnectThree, seed };
  const bots = createBots(plan.options.iterations, createRandom(seed, 'runback:bot').next);
  const { state } = await Simulate({ game, bots, state: InitializeGame({ game }) });
  if (state.ctx.gameover.winner === '0') successes++;
}
console.log(successes);
