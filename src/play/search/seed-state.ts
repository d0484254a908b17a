import type { Route } from '../../formats/search.js';
import type { Random } from '../../game/random.js';
import type { GameInfo } from '../session.js';
import { Archive } from './archive.js';
import { TileLog } from './reached.js';
import { Branch, type Point } from './routes.js';
import { StateReader } from './state-reader.js';

/** The moves of this many states are tried in turn. Further states share their counters. */
const TURN_SLOTS = 2 ** 20;

/** All that a search knows of one seed. */
export class SeedState {
  readonly seed: number;
  readonly reader: StateReader;
  readonly archive: Archive;
  readonly tiles = new TileLog();
  readonly turns = new Uint16Array(TURN_SLOTS);
  readonly root: Point = {
    ...{ branch: new Branch(), tick: 0, gains: [], risk: 0, timeLeft: 1, before: undefined },
    ...{ milestones: [], progress: null, merit: null },
  };
  /** These are played before any further choice. */
  readonly waitingRoutes: Route[] = [];
  /** Each of these hashes a state and a move that ended a process there. */
  readonly fatalTurns = new Set<number>();
  /** These groups of NaNs were there at tick 0, so they spoil no route. */
  readonly firstNans = new Set<string>();
  /** No input has been seen to change this state. */
  stuck: Point | undefined;
  plays = 0;
  ticks = 0;
  shortcutTicks = 0;
  lastNewAt = 0;
  /** This many plays in a row have ended before their first tick. */
  emptyPlays = 0;
  /** What the last look cost, and about how many values a saved state has. */
  lookCost = 0;
  stateValues = 0;

  constructor(seed: number, game: GameInfo, random: Random) {
    this.seed = seed;
    this.reader = new StateReader(game.hooks.includes('place'));
    this.archive = new Archive(random);
  }
}
