import type { Options } from '../game/contract.js';

/**
 * An origin tells a result from others of its scenario. The runs of a plan or comparison store
 * none, since theirs follows from its own. Schema 1 has none at all.
 */
export interface Origin {
  /** These options and limits differ from the scenario's defaults at the time of play. */
  changed: Options;
  repeats?: { how: 'again' | 'retry'; kind: 'run' | 'plan'; id: string };
  side?: 'A' | 'B';
  cell?: { sweep: string; values: Options };
}

/** This is how a build stands now. One that is not in the results folder has no `builtAt`. */
export interface BuildStanding {
  /** This is left out where the game cannot be built today. */
  today?: boolean;
  revision?: string;
  builtAt?: string;
}

/** This is what some records do not say of themselves. */
export interface OriginContext {
  /** The key is a build's hash. */
  builds: Record<string, BuildStanding>;
  /** The key is the id of a run whose plan or comparison is stored. */
  partOf: Record<string, { kind: 'plan' | 'comparison' | 'exploration'; origin?: Partial<Origin> }>;
}
