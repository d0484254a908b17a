// The built-in bot, which plays a game that has `moves` and no `bot`.
import type { Json } from '../state/json.js';
import type { Random } from './random.js';

/** A choice lasts from 1 to 2 ** this many ticks, so that taps and long presses both occur. */
const MAX_HOLD_POWER = 5;

/** `movesOf` gives the moves that a world offers now. Each tick gets one of them, or none. */
export function createMovesBot<W>(
  movesOf: (world: W) => Json[],
  random: Random,
): (world: W) => Json[] {
  /** The held move is kept as JSON text, since the game may change an input that it is handed. */
  let held: string | undefined;
  let ticksLeft = 0;
  return (world) => {
    const isHolding = ticksLeft-- > 0;
    if (isHolding && held === undefined) return [];
    const moves = movesOf(world);
    let move = isHolding ? moves.find((it) => JSON.stringify(it) === held) : undefined;
    if (move === undefined) {
      // The index past the end stands for no move.
      move = moves[random.int(0, moves.length)];
      held = JSON.stringify(move);
      // With nothing on offer, the bot looks again on the next tick.
      ticksLeft = moves.length === 0 ? 0 : random.int(1, 2 ** random.int(0, MAX_HOLD_POWER)) - 1;
    }
    return move === undefined ? [] : [move];
  };
}
