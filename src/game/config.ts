import type { Untyped } from './contract.js';
import type { Limits } from './limits.js';

/** The thresholds of `analyze` and `plan start --motion`. Seconds are game seconds. */
export interface MotionSettings {
  /** Default: 30. */
  windowS: number;
  /** The shortest stretch for `circling`, and the one for `flapping`. Default: 5. */
  recentS: number;
  /** Default: 5. */
  clusterSize: number;
  /** Default: 0.9. */
  stationaryShare: number;
  /** Default: 3. */
  oscillatingTiles: number;
  /** For each distinct tile. Default: 8. */
  circlingMoves: number;
  /** Default: 0.8. */
  circlingTaskShare: number;
  /** Default: 0.5. */
  flappingShare: number;
  /** Default: 8. */
  jamSize: number;
}

/** What `runback.config.ts` exports. Paths are relative to that file. */
export interface Config {
  /** The adapter's file, or the name of a bundled game. */
  game?: string;
  /** The results folder. Default: `.runback`. */
  results?: string;
  limits?: Partial<Limits>;
  motion?: Partial<MotionSettings>;
  /** The most runs at once. 0: no ceiling. */
  maxConcurrent?: number;
  /** The most plans at once. 0: no ceiling. */
  maxPlans?: number;
  /** The most runs in one plan. 0: no ceiling. */
  maxTotal?: number;
  /** Files, folders or globs that the game reads. They count in the build's hash and travel with it. */
  assets?: string[];
  /** Passed to esbuild. */
  bundle?: {
    define?: Record<string, string>;
    loader?: Record<string, string>;
    alias?: Record<string, string>;
    external?: string[];
    plugins?: { name: string; setup(build: Untyped): unknown }[];
  };
}

export function defineConfig(config: Config): Config {
  return config;
}
