// The yardsticks of a search: two ways to play that never look at the state. Each counts its wins.
import fc from 'fast-check';
import { createRandom } from 'runback';

const MAX_HOLD_POWER = 5;

/** One run of a game, which plays no more ticks than `budget.ticks` has left. */
function open(game, seed, budget) {
  const world = game.create({ seed, options: {} });
  const limit = game.limits.overallTimeoutS * (game.ticksPerSecond ?? 1);
  let tick = 0;
  const run = {
    limit,
    isOver: false,
    /** Holds the move at this share of the list, whose end stands for no move. */
    hold(share, ticks) {
      for (let left = ticks; left > 0 && !run.isOver; left--) {
        const moves = game.moves(world);
        const at = Math.floor(share * (moves.length + 1));
        game.tick(world, moves.slice(at, at + 1), { tick: tick++ });
        const { outcome } = game.status(world, tick);
        if (outcome === 'won') budget.wins++;
        run.isOver = --budget.ticks <= 0 || outcome !== undefined || tick >= limit;
      }
    },
  };
  return run;
}

/** Holds each random move for 1 to 32 ticks, and short times more often, as the built-in bot does. */
export function randomWins(game, seed, ticks) {
  const budget = { ticks, wins: 0 };
  const random = createRandom(seed, 'random play');
  while (budget.ticks > 0) {
    const run = open(game, seed, budget);
    while (!run.isOver) run.hold(random.next(), random.int(1, 2 ** random.int(0, MAX_HOLD_POWER)));
  }
  return budget.wins;
}

/** A command holds a move for 1 to 8 ticks. The lists are generated before any is played. */
export function fastCheckWins(game, seed, ticks) {
  const budget = { ticks, wins: 0 };
  const command = fc.tuple(fc.nat(999), fc.integer({ min: 1, max: 8 })).map(([at, held]) => ({
    check: (run) => !run.isOver,
    run: (run) => run.hold(at / 1000, held),
  }));
  let maxCommands = open(game, seed, budget).limit;
  for (let round = 0; budget.ticks > 0; round++) {
    const before = budget.ticks;
    const lists = fc.commands([command], { maxCommands, size: 'max' });
    const play = (commands) => {
      if (budget.ticks > 0) fc.modelRun(() => ({ model: open(game, seed, budget) }), commands);
    };
    fc.assert(fc.property(lists, play), { seed: seed * 1e6 + round, numRuns: 10 });
    // Commands past a game's end cost time and play nothing, so lists follow the runs' length.
    maxCommands = Math.max(50, Math.ceil((before - budget.ticks) / 10));
  }
  return budget.wins;
}
