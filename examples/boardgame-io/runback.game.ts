import { CreateGameReducer, InitializeGame } from 'boardgame.io/internal';
import { defineGame } from 'runback';
import * as z from 'zod';
import { ConnectThree, createBots } from './connect-three.js';

const reducer = CreateGameReducer({ game: ConnectThree });

export default defineGame({
  name: 'connect-three',
  options: z.object({
    iterations: z.int().min(1).default(5).describe('Playouts that player 0 tries for each move'),
  }),

  // boardgame.io's state is immutable, so the world is a box around it.
  create: ({ seed }) => ({ state: InitializeGame({ game: { ...ConnectThree, seed } }) }),

  bot({ options, random }) {
    const bots = createBots(options.iterations, random);
    return async ({ state }) => {
      const player = state.ctx.currentPlayer;
      const { action } = await bots[player].play(state, player);
      return [action];
    };
  },

  tick(world, actions) {
    for (const action of actions) world.state = reducer(world.state, action);
  },

  // Outcomes are player 0's.
  status({ state }) {
    const { gameover } = state.ctx;
    if (!gameover) return {};
    if (gameover.draw) return { outcome: 'draw', reason: 'the board is full' };
    if (gameover.winner === '0') return { outcome: 'won' };
    return { outcome: 'lost', reason: 'the random bot lined up three' };
  },

  save: ({ state }) => state,
  load: (state) => ({ state }),
});
