/** Each game's adapter, and its words. */
export const GAMES = {
  dungeon: ['games/dungeon', 'crypt'],
  ants: ['games/ants'],
  'boardgame-io': ['examples/boardgame-io'],
  'rot-js': ['examples/rot-js'],
  'matter-js': ['examples/matter-js'],
  'recast-navigation': ['examples/recast-navigation'],
};
