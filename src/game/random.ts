// The generator is xoshiro128**, on four numbers that a game can save as they are. Recordings
// depend on its output: never change it.
import { hash } from '../state/hash.js';

export type RandomState = [number, number, number, number];

/** `state` is the only enumerable key, so a stream can sit in a saved world. */
export interface Random {
  /** The state is plain JSON. Assign a saved one to go on from there. */
  state: RandomState;
  /** Returns a number from 0 up to, but not including, 1. */
  next(): number;
  /** Returns a whole number from `min` to `max`, both included. */
  int(min: number, max: number): number;
  pick<T>(items: readonly T[]): T;
  /** Shuffles in place, and returns the same array. */
  shuffle<T>(items: T[]): T[];
}

/** Calling the bot's stream is the same as calling its `next`. */
export type BotRandom = Random & (() => number);

/** Streams of different seeds or labels are independent. */
export function createRandom(seed: number, label = ''): Random {
  return makeStream({}, seedState(seed, label));
}

export function createBotRandom(seed: number): BotRandom {
  // The label is one that no game would pick: a bot and a world on one stream skew the odds.
  const state = seedState(seed, 'runback:bot');
  const random: BotRandom = makeStream(() => nextFloat(random.state), state);
  return random;
}

function makeStream<Target extends object>(target: Target, state: RandomState): Target & Random {
  const random = target as Target & Random;
  random.state = state;
  const methods: Omit<Random, 'state'> = {
    next: () => nextFloat(random.state),
    int(min, max) {
      if (!Number.isInteger(min) || !Number.isInteger(max) || min > max) {
        throw new RangeError(`int(${min}, ${max}) needs whole numbers with min <= max`);
      }
      return min + Math.floor(nextFloat(random.state) * (max - min + 1));
    },
    pick<T>(items: readonly T[]) {
      if (items.length === 0) throw new RangeError('pick() needs at least one item');
      return items[methods.int(0, items.length - 1)] as T;
    },
    shuffle<T>(items: T[]) {
      for (let index = items.length - 1; index > 0; index--) {
        const other = methods.int(0, index);
        [items[index], items[other]] = [items[other] as T, items[index] as T];
      }
      return items;
    },
  };
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(random, name, { value });
  }
  return random;
}

/** The seed is hashed, since neighbouring raw seeds would begin with nearly the same draws. */
export function seedState(seed: number, label: string): RandomState {
  const digits = hash([seed, label, 0]) + hash([seed, label, 1]);
  const word = (index: number) => Number.parseInt(digits.slice(index * 8, index * 8 + 8), 16) | 0;
  return [word(0), word(1), word(2), word(3)];
}

export function nextFloat(state: RandomState): number {
  const a = state[0];
  const b = state[1];
  const c = state[2] ^ a;
  const d = state[3] ^ b;
  state[0] = a ^ d;
  state[1] = b ^ c;
  state[2] = c ^ (b << 9);
  state[3] = (d << 11) | (d >>> 21);
  const scaled = Math.imul(b, 5);
  return (Math.imul((scaled << 7) | (scaled >>> 25), 9) >>> 0) / 4294967296;
}
