// The ways in which a search picks its inputs. A move is given only at a tick that offered it.
import type { InputLog } from '../../formats/recording.js';
import type { Random } from '../../game/random.js';
import { hashWord } from '../../state/hash.js';
import type { Json } from '../../state/json.js';
import { combine } from './fields.js';

const MAX_SEEN_INPUTS = 512;
const OFFERED_INPUTS = 16;

/** What a mover knows of the tick that it is to choose for. */
export interface Turn {
  tick: number;
  moves(): Json[];
  /** This hashes the state at the last look. */
  cell: number;
}

/** Gives a tick's inputs, and the number of ticks until it chooses again. */
export type Mover = (turn: Turn) => [inputs: Json[], ticks: number];

export const give = (move: Json | undefined): Json[] => (move === undefined ? [] : [move]);
export const upTo = (random: Random, power: number) => random.int(1, 2 ** random.int(0, power));

/** Holds each move, or none, for up to 2 ** `power` ticks. */
export function holdingMover(random: Random, power: number): Mover {
  let [index, held, ticksLeft] = [0, 0, 0];
  return (turn) => {
    const moves = turn.moves();
    const isHeld = (move: Json | undefined) => move !== undefined && hashWord(move) === held;
    if (ticksLeft-- > 0) {
      if (!isHeld(moves[index])) index = moves.findIndex(isHeld);
      if (index >= 0) return [give(moves[index]), 1];
    }
    // The index past the end stands for no move.
    index = random.int(0, moves.length);
    const ticks = moves.length === 0 ? 1 : upTo(random, power);
    const move = moves[index];
    ticksLeft = move === undefined ? 0 : ticks - 1;
    if (move === undefined) return [[], ticks];
    held = hashWord(move);
    return [[move], 1];
  };
}

/** Tries the moves of each state in turn. `turns` counts the visits of states, by their hashes. */
export function rotatingMover(turns: Uint16Array): Mover {
  return ({ moves: movesOf, cell }) => {
    const moves = movesOf();
    const word = combine(cell, 0) >>> 0;
    const slot = word % turns.length;
    const turn = turns[slot] as number;
    turns[slot] = turn + 1;
    return [give(moves[((word >>> 20) + turn) % (moves.length + 1)]), 1];
  };
}

/** Draws moves by weights of its own, so that one play keeps to a few of them and leaves others out. */
export function leaningMover(random: Random, taste: number): Mover {
  const weightOf = (word: number) => ((combine(taste, word) >>> 0) / 2 ** 32) ** 6;
  return (turn) => {
    let chosen: Json | undefined;
    let total = weightOf(0);
    for (const move of turn.moves()) {
      const weight = weightOf(hashWord(move));
      total += weight;
      if (random.next() * total < weight) chosen = move;
    }
    return [give(chosen), 1];
  };
}

/** Gives a log's inputs for as long as the game offers them, and then leaves the rest to `onwards`. */
export function followingMover(log: InputLog, onwards: Mover): Mover {
  let next = 0;
  return (turn) => {
    const dueTick = log.ticks[next];
    if (dueTick === undefined) return onwards(turn);
    if (dueTick > turn.tick) return [[], dueTick - turn.tick];
    const inputs: Json[] = [];
    while (log.ticks[next] === dueTick) inputs.push(log.inputs[next++] ?? null);
    const offered = turn.moves().map(hashWord);
    if (inputs.every((input) => offered.includes(hashWord(input)))) return [inputs, 1];
    next = Infinity;
    return onwards(turn);
  };
}

/** The inputs that the bot has given stand in for the moves of a game that lists none. */
export class SeenInputs {
  private readonly inputs: Json[] = [];
  private readonly words = new Set<number>();
  private readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  add(input: Json): void {
    const { inputs, words } = this;
    const word = hashWord(input);
    if (words.has(word)) return;
    const at =
      inputs.length < MAX_SEEN_INPUTS ? inputs.length : this.random.int(0, inputs.length - 1);
    if (at < inputs.length) words.delete(hashWord(inputs[at] as Json));
    inputs[at] = input;
    words.add(word);
  }

  /** One play keeps to one sample, so that it can hold a move. */
  sample(): Json[] {
    const { inputs, random } = this;
    if (inputs.length <= OFFERED_INPUTS) return inputs.slice();
    return Array.from({ length: OFFERED_INPUTS }, () => random.pick(inputs));
  }
}
