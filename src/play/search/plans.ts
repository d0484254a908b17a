// Decides what each play of a seed is to do.
import type { Route } from '../../formats/search.js';
import type { Random } from '../../game/random.js';
import type { GameInfo, SavedState } from '../session.js';
import type { EpisodePlan } from './episode.js';
import { gapFor } from './lookout.js';
import { followingMover, holdingMover, leaningMover, type Mover, rotatingMover } from './movers.js';
import { PageMovers } from './page-movers.js';
import type { Point } from './routes.js';
import type { SeedState } from './seed-state.js';
import { type Shortcut, shortcutTo } from './shortcut.js';

const IDLE_TICKS = 64;
/** A play goes on for at least this many looks after the last new thing, and at times for 16 times as many. */
const PATIENCE = { looks: 8, doublings: 4 };
/** Loading a state costs as much as several looks at it, which a play must be worth. */
const LOOKS_PER_RETURN = 8;
/** Even a play that keeps finding things ends after this many times its patience. */
const MOST_PATIENCES = 4;
/** Loading a page takes as long as playing about this many of its ticks. */
const PAGE_START_TICKS = 600;
/** A bot that never ends its game is stopped here, or once it has long shown nothing new. */
const BOT_TICKS = { most: 200_000, patience: 20_000 };
/** The game's own bot takes over in this share of the plays. */
const BOT_SHARE = 0.15;
/** Shortcuts may take this share of a seed's ticks. Looking for one costs a share of its route's. */
const SHORTCUTS = { share: 0.25, searchCost: 0.05 };

const hasOwnBot = (game: GameInfo): boolean => game.hooks.includes('bot') && !game.builtInBot;

export class Planner {
  private readonly game: GameInfo;
  private readonly random: Random;
  private readonly pageMovers: PageMovers;

  constructor(game: GameInfo, random: Random) {
    this.game = game;
    this.random = random;
    this.pageMovers = new PageMovers(random);
  }

  /** A seed is first played with no input, and then by the bot. A page's bot knows start screens. */
  opening({ plays, root: start }: SeedState): EpisodePlan | undefined {
    if (plays === 0) return { start, purpose: 'idle', patience: Infinity, mostTicks: IDLE_TICKS };
    if (plays > 1) return undefined;
    if (hasOwnBot(this.game))
      return { start, botAfter: 0, patience: BOT_TICKS.patience, mostTicks: BOT_TICKS.most };
    if (this.game.runtime !== 'page') return undefined;
    return { start, botAfter: 0, patience: PAGE_START_TICKS, mostTicks: 2 * PAGE_START_TICKS };
  }

  following({ root: start }: SeedState, { log, ticks }: Route): EpisodePlan {
    return { start, script: log, patience: Infinity, mostTicks: ticks };
  }

  /** Gives a shorter way to try towards a state, while the seed has ticks to spare for that. */
  shortcut(state: SeedState, target: Point): Shortcut | undefined {
    // Leaving out a release would leave a page's key down.
    if (this.game.runtime === 'page' || state.shortcutTicks > SHORTCUTS.share * state.ticks)
      return undefined;
    const shortcut = shortcutTo(target, state.root);
    const ticks = shortcut ? shortcut.endTick - shortcut.start.tick : 0;
    state.shortcutTicks += ticks + SHORTCUTS.searchCost * target.tick;
    return shortcut;
  }

  /** A play lasts in proportion to what it costs to get to its start. */
  onwards(
    state: SeedState,
    start: Point,
    save: SavedState | undefined,
    shortcut?: Shortcut,
  ): EpisodePlan {
    const { random, game } = this;
    const gap = gapFor(Math.max(state.lookCost, state.stateValues));
    const returnTicks =
      start.tick - (save?.tick ?? 0) + (game.runtime === 'page' ? PAGE_START_TICKS : 0);
    const doublings = Math.floor((PATIENCE.doublings + 1) * random.next() ** 2);
    const looks = PATIENCE.looks * 2 ** doublings;
    const patience = Math.max(
      Math.max(looks * Math.ceil(Math.sqrt(gap)), LOOKS_PER_RETURN * gap),
      returnTicks,
    );
    const taste = random.int(0, 1) ? start.branch.taste : random.int(0, 2 ** 30);
    const plan = { start, save, taste, mover: this.mover(state, start, taste), patience };
    const mostTicks = MOST_PATIENCES * patience;
    if (shortcut) {
      const { log, endTick } = shortcut;
      const mover = followingMover(log, plan.mover);
      return { ...plan, mover, patientFrom: endTick, mostTicks: endTick - start.tick + mostTicks };
    }
    if (!hasOwnBot(game) || random.next() >= BOT_SHARE) return { ...plan, mostTicks };
    const botAfter = random.int(1, 2 ** random.int(0, 5));
    return { ...plan, botAfter, patience: 2 * patience + botAfter, mostTicks: 8 * mostTicks };
  }

  /** Random play from the seed, by way of a state, for the symptoms that only a long run shows. */
  longRun(state: SeedState, start: Point, mostTicks: number): EpisodePlan {
    const mover = this.mover(state, start);
    return { start, mover, purpose: 'blind', patience: Infinity, mostTicks };
  }

  /** With no taste, it plays as the built-in bot does. */
  private mover(state: SeedState, start: Point, taste?: number): Mover {
    const { random, game } = this;
    if (game.runtime === 'page')
      return this.pageMovers.after(start.branch.logBetween(0, start.tick));
    if (taste === undefined) return holdingMover(random, 5);
    const draw = random.next();
    // Moves can be tried in turn only where each state is seen.
    if (draw < 0.3 && gapFor(state.lookCost) === 1) return rotatingMover(state.turns);
    if (draw < 0.65) return leaningMover(random, taste);
    return holdingMover(random, random.int(2, 6));
  }
}
