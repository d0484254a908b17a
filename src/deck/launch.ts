// What the server and the pages both know of a launch.

/** What the Deck has started. */
export interface Launched {
  ids: string[];
  ended: boolean;
  warnings: string[];
  /** Why it broke off after it had begun. */
  error?: string;
}
