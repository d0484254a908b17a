// A bundle is a script whose value is one async function. Calling it evaluates every module afresh,
// which gives a run clean module state, allows top-level await, and leaks nothing.
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { addPrivateReader } from '../../state/private-fields.js';
import {
  type BundleHost,
  type Evaluate,
  evaluatorOf,
  type GlobOptions,
  readGlob,
} from './bundle-host.js';

export function scriptBanner(entry: string): string {
  const here = `var __runbackHere = __runback.locate(${JSON.stringify(entry)});`;
  return `(async function (require, __runback) { "use strict"; ${here}`;
}

/** The files of a game that is all CommonJS each choose their mode, as they do in Node. */
export function withoutStrictMode(code: string): string {
  return code.replace('"use strict";', '');
}

export const SCRIPT_FOOTER = '})';

/** Compiles once, however often the result is called. */
export function compileScript(code: string, filename: string): Evaluate {
  return evaluatorOf(new Script(code, { filename }).runInThisContext());
}

/** `files` stands in for the project's folder. */
export function createBundleHost(files: string, require: BundleHost['require']): BundleHost {
  return {
    require,
    addPrivateReader,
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
