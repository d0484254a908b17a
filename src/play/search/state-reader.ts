import type { ObservedRun } from '../observer.js';
import { StateWalk } from '../symptoms/state-walk.js';
import { FieldTree } from './fields.js';
import type { Gains, Kind } from './kind.js';
import { type Look, type LookMode, Reading } from './reading.js';

const LOOKS_PER_CLASSIFYING = 32;

/** Reads the states of one seed, and learns from them. */
export class StateReader implements Look {
  readonly tree = new FieldTree();
  /** The game's `place` stands for its state, and is taken as it is. */
  readonly hasPlace: boolean;
  mode: LookMode = 'first';
  looks = 0;
  tick = 0;
  /** This many ticks lie between the last two looks. */
  elapsed = 1;
  /** A full look reads the large collections too. */
  isFull = true;
  lastFullLook = 0;
  private gains: Gains = [];
  private played = { looks: 0, ticks: 0 };

  constructor(hasPlace: boolean) {
    this.hasPlace = hasPlace;
  }

  /** A large collection is seen to change less often than it does, since most looks pass it over. */
  get bulkWeight(): number {
    return Math.max(1, (this.looks - this.lastFullLook) / 4);
  }

  read(run: ObservedRun, mode: LookMode, isFull: boolean): Reading {
    if (this.isFull) this.lastFullLook = this.looks;
    this.isFull = isFull;
    this.elapsed = Math.max(1, run.tick - this.tick);
    this.mode = mode;
    this.tick = run.tick;
    this.looks++;
    if (mode === 'play' || mode === 'idle') {
      this.played.looks++;
      this.played.ticks += this.elapsed;
      this.classify();
    }
    if (!this.hasPlace) {
      const reading = StateWalk.over(run, () => new Reading(this));
      reading.add('$state', run.status.state);
      return reading;
    }
    const reading = new Reading(this);
    reading.add('place', run.read.place());
    return reading;
  }

  /** Gives the gains of the latest reading. States in a row mostly share theirs. */
  gainsOf({ gainers }: Reading): Gains {
    const { gains } = this;
    const isSame = (kind: Kind, at: number) =>
      gains[at]?.[0] === kind && gains[at][1] === kind.gainInLook;
    if (gainers.length !== gains.length || !gainers.every(isSame))
      this.gains = gainers.map((kind) => [kind, kind.gainInLook]);
    return this.gains;
  }

  private classify(): void {
    const { looks, ticks } = this.played;
    if (looks < LOOKS_PER_CLASSIFYING || looks % LOOKS_PER_CLASSIFYING === 0)
      for (const kind of this.tree.kinds) kind.classify(looks, ticks);
  }
}
