// The inputs that lead to a search's states form a tree, in which each play adds one branch.
import type { InputLog } from '../../formats/recording.js';
import type { Route } from '../../formats/search.js';
import type { SavedState } from '../session.js';
import { type Gains, sumOfGains } from './kind.js';

/** Saved states may hold this many values in all. The oldest go first. */
const MAX_SAVED_VALUES = 1_500_000;
const SAVE_OVERHEAD = 30;

/** How well a route has done, by the game's own measures. Higher is better, and null is unknown. */
export interface Standing {
  milestones: string[];
  progress: number | null;
  /** The score's sign is turned where lower is better. */
  merit: number | null;
}

export function compareStandings(a: Standing, b: Standing): number {
  const compare = (x: number | null, y: number | null) =>
    x === y ? 0 : (x ?? -Infinity) - (y ?? -Infinity);
  return (
    a.milestones.length - b.milestones.length ||
    compare(a.progress, b.progress) ||
    compare(a.merit, b.merit)
  );
}

/** A state, as the way to get there. */
export interface Point extends Standing {
  branch: Branch;
  tick: number;
  gains: Gains;
  /** This counts as visits, and rises with each play that ended soon after this state. */
  risk: number;
  /** This share of the time until the game's next limit is left. */
  timeLeft: number;
  /** A play from here may start a little earlier, since this state may be past saving. */
  before: Point | undefined;
}

/** How much the slow fields have gained since tick 0. */
export const gainOf = (point: Point): number => sumOfGains(point.gains);

export const comparePoints = (a: Point, b: Point): number =>
  compareStandings(a, b) || (a.gains === b.gains ? 0 : gainOf(a) - gainOf(b));

export class Branch {
  readonly parent: Branch | undefined;
  readonly fromTick: number;
  readonly log: InputLog = { ticks: [], inputs: [] };
  /** Each look has its tick, and the hash of the state that it saw. */
  readonly looks = { ticks: [] as number[], cells: [] as number[] };
  readonly saves: SavedState[] = [];
  /** This seeds the weights of moves, which later branches may keep. */
  taste: number;
  /** The bot gave all of the route's inputs before this tick. */
  botTicks: number;

  constructor(from?: Pick<Point, 'branch' | 'tick'>) {
    this.parent = from?.branch;
    this.fromTick = from?.tick ?? 0;
    this.taste = from?.branch.taste ?? 0;
    this.botTicks = Math.min(this.fromTick, from?.branch.botTicks ?? 0);
  }

  /** Gives the route's inputs from `fromTick` until before `untilTick`. */
  logBetween(fromTick: number, untilTick: number): InputLog {
    const log: InputLog = { ticks: [], inputs: [] };
    let end = untilTick;
    for (let branch: Branch | undefined = this; branch && end > fromTick; branch = branch.parent) {
      const { ticks, inputs } = branch.log;
      for (let at = ticks.length - 1; at >= 0 && (ticks[at] as number) >= fromTick; at--) {
        if ((ticks[at] as number) >= end) continue;
        log.ticks.push(ticks[at] as number);
        log.inputs.push(inputs[at] ?? null);
      }
      end = Math.min(end, branch.fromTick);
    }
    return { ticks: log.ticks.reverse(), inputs: log.inputs.reverse() };
  }

  routeTo(seed: number, ticks: number): Route {
    const botTicks = Math.min(ticks, this.botTicks);
    return { seed, ticks, log: this.logBetween(0, ticks), botTicks };
  }

  /** Gives the branch of this route that played the ticks just before `tick`. */
  ownerOf(tick: number): Branch {
    let branch: Branch = this;
    while (branch.parent && branch.fromTick >= tick) branch = branch.parent;
    return branch;
  }

  /** Gives the route's last saved state at or before `tick`. */
  saveBefore(tick: number): SavedState | undefined {
    let end = tick;
    for (let branch: Branch | undefined = this; branch; branch = branch.parent) {
      let best: SavedState | undefined;
      for (const save of branch.saves)
        if (save.tick <= end && save.tick > (best?.tick ?? 0)) best = save;
      if (best) return best;
      end = Math.min(end, branch.fromTick);
    }
    return undefined;
  }

  /** Drops the inputs from this tick on, which lead to no kept state. */
  trim(tick: number): void {
    const length = this.log.ticks.findLastIndex((it) => it < tick) + 1;
    this.log.ticks.length = this.log.inputs.length = length;
    const { ticks, cells } = this.looks;
    ticks.length = cells.length = ticks.findLastIndex((it) => it <= tick) + 1;
  }
}

/** Holds the saved states of all seeds to one limit. */
export class SaveBudget {
  private readonly kept = new Map<SavedState, { saves: SavedState[]; values: number }>();
  private values = 0;

  add({ saves }: Branch, save: SavedState, stateValues: number): void {
    const values = stateValues + SAVE_OVERHEAD;
    saves.push(save);
    this.kept.set(save, { saves, values });
    this.values += values;
    if (this.values <= MAX_SAVED_VALUES) return;
    for (const [old, entry] of this.kept) {
      if (this.values <= 0.75 * MAX_SAVED_VALUES || old === save) return;
      entry.saves.splice(entry.saves.indexOf(old), 1);
      this.kept.delete(old);
      this.values -= entry.values;
    }
  }

  /** A state that is in use is dropped last. */
  touch(save: SavedState): void {
    const entry = this.kept.get(save);
    if (entry && this.kept.delete(save)) this.kept.set(save, entry);
  }
}
