import { type Quoting, shellQuote } from '../game/shell-quote.js';

/** A pasted command needs this program and these flags to reach the same game and results. */
export interface Shell {
  program: string;
  game?: string;
  results?: string;
  /** Default: that of this process's system. */
  quoting?: Quoting;
}

/** These commands find their game through the run that they are given. */
const NEEDS_NO_GAME = ['show', 'diff', 'history', 'clean', 'replay', 'status', 'stop'];

/** Words that name a game of their own keep it. */
export function spellCommand({ program, game, results, quoting }: Shell, words: string[]): string {
  const needsGame = !NEEDS_NO_GAME.includes(words[0] as string) && !words.includes('--game');
  const flags = [
    ...(game !== undefined && needsGame ? ['--game', game] : []),
    ...(results !== undefined ? ['--results', results] : []),
  ];
  return [program, ...[...words, ...flags].map((word) => shellQuote(word, quoting))].join(' ');
}
