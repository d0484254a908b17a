// On a page, a key stays down from its press to its release, so one order plays many ticks.
import type { InputLog } from '../../formats/recording.js';
import type { Random } from '../../game/random.js';
import { isObject, type Json } from '../../state/json.js';
import { give, type Mover, upTo } from './movers.js';

/** A step lasts this many ticks, and up to 2 ** `power` more. */
const LEAST_STEP = 4;
const MAX_KEYS = 200;

/** Names the key or the pointer that an input presses or releases. */
const nameOf = (input: Json | undefined) =>
  isObject(input) && ('key' in input ? `key ${input.key}` : 'pointer' in input && 'pointer');

/** A page is offered many keys that its game does not use, so the movers learn which have any effect. */
export class PageMovers {
  private readonly random: Random;
  private readonly presses = new Map<string, { tries: number; effects: number }>();

  constructor(random: Random) {
    this.random = random;
  }

  /** `played` leads to the state that the mover starts from. */
  after(played: InputLog): Mover {
    const { random } = this;
    const held = new Map<string, Json>();
    const power = random.int(4, 7);
    /** This was the only key at work since the last step. */
    let alone: { name: string; cell: number } | undefined;
    const note = (input: Json) => {
      const name = nameOf(input);
      if (!name || !isObject(input)) return;
      if (input.down === true) held.set(name, { ...input, down: false });
      else held.delete(name);
    };
    played.inputs.forEach(note);
    return ({ moves, cell }) => {
      if (alone) this.learn(alone.name, cell !== alone.cell);
      const move = this.choose(moves());
      const name = nameOf(move);
      const isPress = name && isObject(move) && !('down' in move);
      const pressed = isPress && random.int(0, 3) ? { ...move, down: true } : move;
      const inputs = isPress && held.has(name) ? [] : give(pressed);
      // The move goes first, since a release may take its element away.
      for (const [other, release] of held)
        if (other !== name && random.int(0, 1)) inputs.push(release);
      inputs.forEach(note);
      alone = name && held.size === Number(held.has(name)) ? { name, cell } : undefined;
      return [inputs, LEAST_STEP + upTo(random, power)];
    };
  }

  private learn(name: string, hadEffect: boolean): void {
    const { presses } = this;
    const { tries = 0, effects = 0 } = presses.get(name) ?? {};
    if (tries > 0 || presses.size < MAX_KEYS)
      presses.set(name, { tries: tries + 1, effects: effects + Number(hadEffect) });
  }

  /** A key with no effect so far keeps a small weight, since it may have one later. */
  private choose(moves: Json[]): Json | undefined {
    const least = 0.03;
    let chosen: Json | undefined;
    let total = 4 * least;
    for (const move of moves) {
      const { tries = 0, effects = 0 } = this.presses.get(nameOf(move) || '') ?? {};
      const weight = least + ((effects + 1) / (tries + 1)) ** 2;
      total += weight;
      if (this.random.next() * total < weight) chosen = move;
    }
    return chosen;
  }
}
