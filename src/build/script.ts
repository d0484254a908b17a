// A bundle is a script whose value is one async function. Calling it evaluates every module afresh,
// which gives a run clean module state, allows top-level await, and leaks nothing.
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

/** What a bundle calls back into. Stored builds rely on this shape: only add to it. */
export interface Runtime {
  exports?: { default?: unknown };
  require(name: string): unknown;
  /** `import.meta` for a source file, given relative to the project. */
  locate(file: string, globs?: Record<string, GlobTable>): object;
}

/** For each matched file, its module, or a function that imports it. */
type GlobTable = Record<string, unknown>;

interface GlobOptions {
  eager?: boolean;
  import?: string;
  query?: string;
  as?: string;
}

export type Evaluate = (runtime: Runtime) => Promise<unknown>;

export function scriptBanner(entry: string): string {
  const here = `var __runbackHere = __runback.locate(${JSON.stringify(entry)});`;
  return `(async function (require, __runback) { "use strict"; ${here}`;
}

/** For a game that is all CommonJS, whose files each choose their mode, as they do in Node. */
export function withoutStrictMode(code: string): string {
  return code.replace('"use strict";', '');
}

export const SCRIPT_FOOTER = '})';

/** Compiles once. Each call of the result gives a fresh default export. */
export function compileScript(code: string, filename: string): Evaluate {
  const run = new Script(code, { filename }).runInThisContext();
  return async (runtime) => {
    await run(runtime.require, runtime);
    return runtime.exports?.default;
  };
}

/** `files` stands in for the project's folder. */
export function createRuntime(files: string, require: Runtime['require']): Runtime {
  return {
    require,
    locate(file, globs = {}) {
      const filename = join(files, file);
      return {
        filename,
        dirname: dirname(filename),
        get url() {
          return pathToFileURL(filename).href;
        },
        resolve: (path: string) => new URL(path, pathToFileURL(filename)).href,
        glob: (patterns: string | string[], options?: GlobOptions) =>
          readGlob(globs, [patterns].flat(), options),
      };
    },
  };
}

export function globKey(patterns: string[], { eager, query, as }: GlobOptions): string {
  return JSON.stringify([patterns, Boolean(eager), as ?? query?.replace(/^\?/, '') ?? '']);
}

function readGlob(globs: Record<string, GlobTable>, patterns: string[], options: GlobOptions = {}) {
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
