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

/** Returns a function that gives each name the next colour when it first meets the name. */
export function palette(colors: string[], known: string[] = []): (name: string) => string {
  const names = [...new Set(known)];
  return (name) => {
    if (!names.includes(name)) names.push(name);
    return colors[names.indexOf(name) % colors.length] as string;
  };
}

export const stateColor = palette(STATE_COLORS);

/** A game with no scenarios of its own goes by the game's name. */
export function playedName({ game, scenario }: { game: string; scenario: string }): string {
  return scenario === 'default' ? game : scenario;
}
