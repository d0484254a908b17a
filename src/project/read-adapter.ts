// Reads from a page's or a program's adapter what its build depends on, or writes an adapter for a bare page.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Plugin } from 'esbuild';
import { fileError } from '../errors.js';
import { checkGame } from '../game/check-game.js';
import { isPageGame, type PageGame } from '../game/page-contract.js';
import { isProgramGame, type ProgramGame } from '../game/program-contract.js';
import * as runback from '../index.js';
import { createBundleHost } from '../runtimes/node/bundle-script.js';
import { BROWSER_GLOBAL } from '../runtimes/node/explain-error.js';
import type { Bundle } from './bundle/bundle.js';
import type { GameSource } from './project.js';

const BARE_PAGE_SECONDS = 60;
const TIMEOUT_MS = 10_000;
const SCRIPT_NAME = 'runback-adapter';

/** Makes the page's own file stand for its adapter. */
export function generatedAdapter(file: string): Plugin {
  const settings = {
    name: basename(dirname(file)) || 'page',
    page: basename(file),
    endless: true,
    limits: { overallTimeoutS: BARE_PAGE_SECONDS },
  };
  const contents = `import { definePage } from 'runback'; export default definePage(${JSON.stringify(settings)});`;
  return {
    name: 'runback-generated-adapter',
    setup(build) {
      build.onResolve({ filter: /./ }, ({ importer }) =>
        importer === '<stdin>' ? { path: 'adapter', namespace: 'generated' } : undefined,
      );
      build.onLoad({ filter: /./, namespace: 'generated' }, () => ({ contents }));
    },
  };
}

/** Gives `undefined` for a game that runs in Node, none of whose code is run here. */
export function readAdapter(
  source: GameSource,
  bundle: Bundle,
): PageGame | ProgramGame | undefined {
  const isProgram = mentions(bundle, /\bdefineProgram\b/);
  if (!isProgram && !mentions(bundle, /\bdefinePage\b/)) return undefined;
  try {
    const adapter = checkGame(evaluate(source, bundle, isProgram));
    return isPageGame(adapter) || isProgramGame(adapter) ? adapter : undefined;
  } catch (error) {
    throw fileError(`The game does not load (${source.file}): ${describe(error, bundle)}`);
  }
}

function mentions({ code, inputs }: Bundle, name: RegExp): boolean {
  const isIn = (text: string) => name.test(text) && /["']runback["']/.test(text);
  return isIn(code) && (inputs.length === 0 || inputs.some((it) => isIn(readFileSync(it, 'utf8'))));
}

/** The adapter gets a context of its own, so that it can neither print nor keep the command alive. */
function evaluate({ root, file }: GameSource, { code }: Bundle, isProgram: boolean): unknown {
  const host = createBundleHost(root, (name) => {
    if (name === 'runback') return runback;
    if (isProgram) return createRequire(file)(name);
    throw fileError(`a page's adapter runs in the browser, so it cannot import "${name}".`);
  });
  const doNothing = () => 0;
  const errors: unknown[] = [];
  const context = createContext(
    {
      ...{ URL, URLSearchParams, TextEncoder, TextDecoder, structuredClone, atob, btoa },
      ...{ crypto, performance, Event, EventTarget, AbortController },
      ...{ setTimeout: doNothing, setInterval: doNothing },
      ...{ clearTimeout: doNothing, clearInterval: doNothing },
      ...(isProgram && { process, Buffer }),
      __host: host,
      __errors: errors,
    },
    { microtaskMode: 'afterEvaluate' },
  );
  context.__run = runInContext(code, context, { filename: SCRIPT_NAME, timeout: TIMEOUT_MS });
  const start = '__run(__host.require, __host).catch((error) => __errors.push(error))';
  runInContext(start, context, { timeout: TIMEOUT_MS });
  if (errors.length > 0) throw errors[0];
  if (!host.exports)
    throw fileError(
      `its top level waits for something. ${isProgram ? 'Remove that `await`.' : 'Wait in `ready` or `create`.'}`,
    );
  return host.exports.default;
}

function describe(error: unknown, { map }: Bundle): string {
  const { message = String(error), stack = '' } = Object(error) as Partial<Error>;
  const advice = BROWSER_GLOBAL.test(message)
    ? "\nThe top level of a page's adapter, with all that it imports, is also read outside the browser. Use the page only inside hooks, as in create: () => window.game."
    : '';
  return message + siteOf(stack, map) + advice;
}

function siteOf(stack: string, map: string): string {
  const [, line, column] = new RegExp(`${SCRIPT_NAME}:(\\d+):(\\d+)`).exec(stack) ?? [];
  if (!line) return '';
  const found = originalPositionFor(new TraceMap(map), {
    line: Number(line),
    column: Number(column) - 1,
  });
  if (found.source === null || /^(<stdin>|host(-esm)?:)/.test(found.source)) return '';
  return ` (${decodeURI(found.source)}:${found.line}:${found.column + 1})`;
}
