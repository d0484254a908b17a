import { usageError } from '../errors.js';

/** Refuses a command that chooses a game's inputs, if the game takes none. `use` says what it does with them. */
export function needInputs(game: string, oneWay: boolean | undefined, use: string): void {
  if (!oneWay) return;
  throw usageError(
    `${use}, and ${game} is a one-way program, which takes none from Runback. ` +
      'Make it a linked program, with the Python or C++ client: `runback init --language python` shows how.',
  );
}
