// The built-in bot of a page. A held key is one press and one release, and not an input at each tick.
import type { PageInput } from '../../../game/page-contract.js';
import type { Random } from '../../../game/random.js';

/** A press, and the wait for the next, each last from 1 to 2 ** this many ticks. */
const MAX_HOLD_POWER = 6;
const MAX_WAIT_POWER = 5;
/** The moves of a start screen are tried this many ticks apart. */
const START_GAP = 10;

export function createPageBot<W>(
  movesOf: (world: W) => PageInput[],
  startMovesOf: (() => PageInput[]) | undefined,
  random: Random,
): (world: W, tick: number) => PageInput[] {
  /** Each held key, and the pointer, has the tick and the input that release it. */
  const held = new Map<string, { tick: number; input: PageInput }>();
  const tried = new Set<string>();
  let isStarting = startMovesOf !== undefined;
  let nextTick = 0;
  const upTo = (power: number) => random.int(1, 2 ** random.int(0, power));

  const startMove = (): PageInput | undefined => {
    const move = startMovesOf?.().find((it) => !tried.has(JSON.stringify(it)));
    tried.add(JSON.stringify(move));
    isStarting = move !== undefined;
    return move;
  };

  const choose = (world: W, tick: number): PageInput[] => {
    const start = isStarting ? startMove() : undefined;
    const moves = start ? [] : movesOf(world);
    nextTick = tick + (start ? START_GAP : moves.length === 0 ? 1 : upTo(MAX_WAIT_POWER));
    if (moves.length === 0) return start ? [start] : [];
    const move = random.pick(moves);
    const isPress = typeof move === 'object' && move !== null && !('down' in move);
    if (!isPress || !('key' in move || 'pointer' in move)) return [move];
    const name = 'key' in move ? move.key : 'the pointer';
    const ticks = upTo(MAX_HOLD_POWER);
    // A second point while the button is down makes a drag.
    if (held.has(name) && 'key' in move) return [];
    if (ticks === 1 && !held.has(name)) return [move];
    held.set(name, { tick: tick + ticks, input: { ...move, down: false } });
    return [{ ...move, down: true }];
  };

  return (world, tick) => {
    // The move goes first, since a release may take its element away.
    const inputs = tick >= nextTick ? choose(world, tick) : [];
    for (const [name, release] of held) {
      if (release.tick > tick) continue;
      held.delete(name);
      inputs.push(release.input);
    }
    return inputs;
  };
}
