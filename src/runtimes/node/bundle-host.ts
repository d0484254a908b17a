// The part of running a bundle that is the same in Node and in a page.
import type { PrivateReader } from '../../state/private-fields.js';

/** What a bundle calls back into. Stored builds rely on this shape: only add to it. */
export interface BundleHost {
  exports?: { default?: unknown };
  require(name: string): unknown;
  /** `import.meta` for a source file, given relative to the project. */
  locate(file: string, globs?: Record<string, GlobTable>): object;
  /** Each class that has `#private` fields calls this as it is made. */
  addPrivateReader(prototype: object, reader: PrivateReader): void;
}

/** For each matched file, its module, or a function that imports it. */
export type GlobTable = Record<string, unknown>;

export interface GlobOptions {
  eager?: boolean;
  import?: string;
  query?: string;
  as?: string;
}

export type Evaluate = (runtime: BundleHost) => Promise<unknown>;

/** `run` is the value of a bundle's script. Each call of the result gives a fresh default export. */
export function evaluatorOf(
  run: (require: BundleHost['require'], runtime: BundleHost) => unknown,
): Evaluate {
  return async (runtime) => {
    await run(runtime.require, runtime);
    return runtime.exports?.default;
  };
}

export function globKey(patterns: string[], { eager, query, as }: GlobOptions): string {
  return JSON.stringify([patterns, Boolean(eager), as ?? query?.replace(/^\?/, '') ?? '']);
}

export function readGlob(
  globs: Record<string, GlobTable>,
  patterns: string[],
  options: GlobOptions = {},
) {
  const table = globs[globKey(patterns, options)];
  if (!table) {
    throw new Error(
      `import.meta.glob(${JSON.stringify(patterns)}) cannot be bundled. ` +
        'Write its patterns and options as literals.',
    );
  }
  const name = options.import ?? (options.as ? 'default' : undefined);
  const pick = (module: unknown) => (name ? (module as Record<string, unknown>)[name] : module);
  return Object.fromEntries(
    Object.entries(table).map(([file, entry]) => [
      file,
      options.eager ? pick(entry) : () => (entry as () => Promise<unknown>)().then(pick),
    ]),
  );
}
