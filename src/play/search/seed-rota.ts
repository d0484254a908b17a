// Shares a worker's ticks among its seeds. One is searched in depth, and the others take turns beside it.
import { compareStandings } from './routes.js';
import type { SeedState } from './seed-state.js';

/** A guest's turn lasts this share of the search so far, and at least this many ticks. */
const TURN = { share: 1 / 20, leastTicks: 2000 };
/** The home seed gets this many ticks for each that a guest gets. */
const HOME_RATIO = 2;
/** A seed has run dry if its last new state came before this share of its ticks. */
const DRY_SHARE = 0.25;

export class SeedRota {
  home: SeedState | undefined;
  private guest: SeedState | undefined;
  private readonly waiting: number[];
  private readonly open: (seed: number) => SeedState;
  private ticks: number;
  /** The home seed is owed this many ticks. */
  private owed: number;

  constructor(seeds: number[], ticksBefore: number, open: (seed: number) => SeedState) {
    this.waiting = [...seeds];
    this.ticks = ticksBefore;
    // A home seed that keeps ending its process would never pay off a head start.
    this.owed = ticksBefore === 0 ? TURN.leastTicks : 0;
    this.open = open;
    this.home = this.take();
  }

  /** The seeds that are still worth playing, in the order in which a new process should take them. */
  get seeds(): number[] {
    return [this.home?.seed ?? [], this.waiting, this.guest?.seed ?? []].flat();
  }

  stateOf(seed: number): SeedState | undefined {
    return [this.home, this.guest].find((state) => state?.seed === seed);
  }

  next(): SeedState | undefined {
    this.home ??= this.take();
    if (this.owed > 0) return this.home;
    this.guest ??= this.take();
    return this.guest ?? this.home;
  }

  charge(state: SeedState, ticks: number): void {
    const { home, guest } = this;
    state.ticks += ticks;
    this.ticks += ticks;
    this.owed = Math.max(0, this.owed + (state === guest ? HOME_RATIO * ticks : -ticks));
    if (!home || state !== guest) return;
    if (guest.ticks < Math.max(TURN.leastTicks, TURN.share * this.ticks)) return;
    const [own, other] = [guest.archive.best, home.archive.best];
    const isAhead = own && other && compareStandings(own, other) > 0;
    const takesOver = isAhead || home.lastNewAt < DRY_SHARE * home.ticks;
    this.waiting.push(takesOver ? home.seed : guest.seed);
    this.home = takesOver ? guest : home;
    this.guest = undefined;
  }

  /** Gives up a seed that has no state to play on from. */
  drop(state: SeedState): void {
    if (state === this.home) [this.home, this.guest] = [this.guest, undefined];
    else if (state === this.guest) this.guest = undefined;
  }

  /** Starts both open seeds anew. */
  renew(carryOver: (old: SeedState, fresh: SeedState) => void): void {
    [this.home, this.guest] = [this.home, this.guest].map((old) => {
      const fresh = old && this.open(old.seed);
      if (old && fresh) carryOver(old, fresh);
      return fresh;
    });
  }

  private take(): SeedState | undefined {
    const seed = this.waiting.shift();
    return seed === undefined ? undefined : this.open(seed);
  }
}
