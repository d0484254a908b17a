// Connect three: drop discs into columns, and the first to line up three wins.
// An ordinary boardgame.io game, which knows nothing of Runback.
import type { Game, PlayerID } from 'boardgame.io';
import { type Bot, MCTSBot, RandomBot } from 'boardgame.io/ai';
import { INVALID_MOVE } from 'boardgame.io/core';

const COLUMNS = 4;
const ROWS = 3;
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

export interface Board {
  /** Each column's discs, from the bottom up. */
  columns: PlayerID[][];
}

function hasLine({ columns }: Board, player: PlayerID): boolean {
  const startsLine = (x: number, y: number) =>
    DIRECTIONS.some(([dx, dy]) =>
      [0, 1, 2].every((n) => columns[x + n * dx]?.[y + n * dy] === player),
    );
  return columns.some((discs, x) => discs.some((_, y) => startsLine(x, y)));
}

function legalMoves({ columns }: Board) {
  return columns.flatMap((discs, x) => (discs.length < ROWS ? [{ move: 'drop', args: [x] }] : []));
}

export const ConnectThree: Game<Board> = {
  name: 'connect-three',
  disableUndo: true,
  setup: () => ({ columns: Array.from({ length: COLUMNS }, () => []) }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    drop({ G, playerID }, column: number) {
      const discs = G.columns[column];
      if (!discs || discs.length === ROWS) return INVALID_MOVE;
      discs.push(playerID);
    },
  },
  endIf({ G, ctx }) {
    if (hasLine(G, ctx.currentPlayer)) return { winner: ctx.currentPlayer };
    if (G.columns.every((discs) => discs.length === ROWS)) return { draw: true };
  },
  ai: { enumerate: legalMoves },
};

/** Player 0 searches, and player 1 moves at random. The result also fits boardgame.io's `Simulate`. */
export function createBots(iterations: number, random: () => number): Record<PlayerID, Bot> {
  return {
    0: new MCTSBot({ game: ConnectThree, enumerate: legalMoves, iterations, seed: random() }),
    1: new RandomBot({ enumerate: legalMoves, seed: random() }),
  };
}
