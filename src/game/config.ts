import type { Untyped } from './contract.js';
import type { Limits } from './limits.js';

/** What `runback.config.ts` exports. Paths are relative to that file. */
export interface Config {
  /** The adapter's file, or the name of a bundled game. */
  game?: string;
  /** The results folder. Default: `.runback`. */
  results?: string;
  limits?: Partial<Limits>;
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
