import type { Untyped } from './contract.js';
import type { Limits } from './limits.js';

/** `analyze` and `plan start --motion` use these thresholds. Seconds are game seconds. */
export interface MotionSettings {
  /** Default: 30. */
  windowS: number;
  /** `circling` needs at least this stretch, and `flapping` looks at it. Default: 5. */
  recentS: number;
  /** Default: 5. */
  clusterSize: number;
  /** Default: 0.9. */
  stationaryShare: number;
  /** Default: 3. */
  oscillatingTiles: number;
  /** The moves are counted for each distinct tile. Default: 8. */
  circlingMoves: number;
  /** Default: 0.8. */
  circlingTaskShare: number;
  /** Default: 0.5. */
  flappingShare: number;
  /** Default: 8. */
  jamSize: number;
}

/** `runback.config.ts` exports this. Paths are relative to that file. */
export interface Config {
  /** This is the adapter's file, or the name of a bundled game. */
  game?: string;
  /** Results go in this folder. Default: `.runback`. */
  results?: string;
  limits?: Partial<Limits>;
  motion?: Partial<MotionSettings>;
  /** At most this many runs play at once. 0 sets no ceiling. */
  maxConcurrent?: number;
  /** At most this many plans play at once. 0 sets no ceiling. */
  maxPlans?: number;
  /** A plan has at most this many runs. 0 sets no ceiling. */
  maxTotal?: number;
  /** The game reads these files, folders or globs. They are hashed with the build, and travel with it. */
  assets?: string[];
  /** This compiles the game before a build is taken. A shell reads text, and none reads a list. */
  prepare?: string | string[];
  /** These settings are passed to esbuild. */
  bundle?: {
    define?: Record<string, string>;
    loader?: Record<string, string>;
    alias?: Record<string, string>;
    external?: string[];
    /** Text files keep their CRLF line ends in a build. Default: they get LF. */
    keepLineEnds?: boolean;
    plugins?: { name: string; setup(build: Untyped): unknown }[];
  };
}

export function defineConfig(config: Config): Config {
  return config;
}
