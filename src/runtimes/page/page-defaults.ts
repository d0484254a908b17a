// What a page's adapter means where it leaves a key out. The worker and the page both go by this.
import type { Game } from '../../game/contract.js';
import type { PageGame } from '../../game/page-contract.js';

/** The hooks that only the page can supply. The worker needs no more than their names. */
export type PageHooks = Pick<Game, 'create' | 'tick' | 'save' | 'moves' | 'bot'>;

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
