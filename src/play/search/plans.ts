// Decides what each play of a seed is to do.
import type { Route } from '../../formats/search.js';
import type { Random } from '../../game/random.js';
import type { GameInfo, SavedState } from '../session.js';
import type { EpisodePlan } from './episode.js';
import { gapFor } from './lookout.js';
import { holdingMover, leaningMover, type Mover, pageMover, rotatingMover } from './movers.js';
import type { Point } from './routes.js';
import type { SeedState } from './seed-state.js';

const IDLE_TICKS = 64;
/** A play goes on for at least this many looks after the last new thing, and at times for 16 times as many. */
const PATIENCE = { looks: 8, doublings: 4 };
/** Even a play that keeps finding things ends after this many times its patience. */
const MOST_PATIENCES = 16;
/** Loading a page takes as long as playing about this many of its ticks. */
const PAGE_START_TICKS = 600;
/** A bot that never ends its game is stopped here, or once it has long shown nothing new. */
const BOT_TICKS = { most: 200_000, patience: 20_000 };
/** The game's own bot takes over in this share of the plays. */
const BOT_SHARE = 0.15;

export const hasOwnBot = (game: GameInfo): boolean =>
  game.hooks.includes('bot') && !game.builtInBot;

export class Planner {
  private readonly game: GameInfo;
  private readonly random: Random;

  constructor(game: GameInfo, random: Random) {
    this.game = game;
    this.random = random;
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

  /** A play lasts in proportion to what it costs to get to its start. */
  onwards(state: SeedState, start: Point, save: SavedState | undefined): EpisodePlan {
    const { random, game } = this;
    const gap = gapFor(state.lookCost);
    const returnTicks =
      start.tick - (save?.tick ?? 0) + (game.runtime === 'page' ? PAGE_START_TICKS : 0);
    const doublings = Math.floor((PATIENCE.doublings + 1) * random.next() ** 2);
    const looks = PATIENCE.looks * 2 ** doublings;
    const patience = Math.max(looks * Math.max(gap, gapFor(state.stateValues)), returnTicks);
    const plan = { start, save, mover: this.mover(state, start), patience };
    const mostTicks = Math.max(MOST_PATIENCES * (patience - returnTicks), 4 * patience);
    if (!hasOwnBot(game) || random.next() >= BOT_SHARE) return { ...plan, mostTicks };
    const botAfter = random.int(1, 2 ** random.int(0, 5));
    return { ...plan, botAfter, patience: 2 * patience + botAfter, mostTicks: 8 * mostTicks };
  }

  /** Random play from the seed, by way of a state, for the symptoms that only a long run shows. */
  longRun(state: SeedState, start: Point, mostTicks: number): EpisodePlan {
    const mover = this.mover(state, start, false);
    return { start, mover, purpose: 'blind', patience: Infinity, mostTicks };
  }

  private mover(state: SeedState, start: Point, isLooking = true): Mover {
    const { random, game } = this;
    if (game.runtime === 'page') return pageMover(random, start.branch.logBetween(0, start.tick));
    const draw = isLooking ? random.next() : 1;
    // Moves can be tried in turn only where each state is seen.
    if (draw < 0.35 && gapFor(state.lookCost) === 1) return rotatingMover(state.turns);
    if (draw < 0.55) return leaningMover(random);
    return holdingMover(random, random.int(2, 6));
  }
}
