// What a page's adapter means where it leaves a key out. The worker and the page both go by this.

import type { Game } from '../../game/contract.js';
import type { PageGame } from '../../game/page-contract.js';
import type { GameInfo } from '../../play/session.js';

/** The hooks that only the page can supply. The worker needs no more than their names. */
export type PageHooks = Pick<Game, 'create' | 'tick' | 'save' | 'moves' | 'bot'>;

export const PAGE_LACKS: GameInfo['lacks'] = {
  reuse: 'Each run loads the page anew, with empty storage.',
  loading: 'A page cannot begin from a save.',
  interception:
    "A page runs on Runback's Math.random, clock and locale by design, and is not expected to repeat for a player.",
};

function runsInPage(): never {
  throw new Error("A page's hooks run only in the page");
}

const NAMES_ONLY: PageHooks = {
  create: runsInPage,
  tick: runsInPage,
  save: runsInPage,
  moves: runsInPage,
};

export function asGame(adapter: PageGame, hooks = NAMES_ONLY): Game {
  return {
    ...adapter,
    create: hooks.create,
    tick: hooks.tick,
    status: adapter.status ?? (() => ({})),
    save: adapter.save ?? hooks.save,
    moves: adapter.moves ?? hooks.moves,
    bot: adapter.bot ?? hooks.bot,
  };
}
