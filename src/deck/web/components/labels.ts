const STATE_COLORS = [
  '#8b93a7',
  '#e2a03f',
  '#e2604f',
  '#4aa3df',
  '#3fb783',
  '#a07be5',
  '#d66fae',
  '#8d6e4f',
];

const states: string[] = [];

/** States get their colours in the order in which they are met. */
export function stateColor(state: string): string {
  if (!states.includes(state)) states.push(state);
  return STATE_COLORS[states.indexOf(state) % STATE_COLORS.length] as string;
}

/** A game with no scenarios of its own goes by the game's name. */
export function playedName({ game, scenario }: { game: string; scenario: string }): string {
  return scenario === 'default' ? game : scenario;
}
