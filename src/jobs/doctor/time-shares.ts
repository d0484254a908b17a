// How the doctor divides its budget.

export interface TimeShares {
  /** One play of the first seed. It is short, so that every check has run before a long run is followed. */
  firstPlayMs: number;
  /** One play of each later seed, which is played some 15 times. */
  laterPlayMs: number;
  similarSeedsMs: number;
  /** The search for leaks in a game that declares `isolate: false`. */
  leaksMs: number;
  /** The same plays in any other game, where they only say what opting out would save. */
  savingMs: number;
}

const SHORTEST_PLAY_MS = 100;

export function shareOut(budgetMs: number): TimeShares {
  if (budgetMs === Infinity) {
    return {
      firstPlayMs: 1500,
      laterPlayMs: 1500,
      similarSeedsMs: 5000,
      leaksMs: 5000,
      savingMs: 500,
    };
  }
  return {
    firstPlayMs: Math.max(SHORTEST_PLAY_MS, budgetMs / 300),
    laterPlayMs: Math.max(SHORTEST_PLAY_MS, budgetMs / 50),
    similarSeedsMs: Math.max(1000, budgetMs / 10),
    leaksMs: budgetMs / 4,
    savingMs: budgetMs / 10,
  };
}
