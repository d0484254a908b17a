import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, build, type Message, type Plugin } from 'esbuild';
import { fileError } from '../../errors.js';
import type { Config } from '../../game/config.js';
import { relativePath } from '../../paths.js';
import {
  SCRIPT_FOOTER,
  scriptBanner,
  withoutStrictMode,
} from '../../runtimes/node/bundle-script.js';
import { isExternal, ZOD } from '../../runtimes/node/package-patterns.js';
import { textImports } from '../line-ends.js';
import { hostModules, ownZod, screenImports } from './imports-plugin.js';
import { LOCATION_DEFINES, type Located, locations } from './location-plugin.js';
import { nameNatively } from './native-names.js';
import { addPrivateReaders } from './private-readers.js';
import { splitIntoSteps } from './split-steps.js';
import { withViteEnv } from './vite-env.js';

export interface Bundle extends Located {
  code: string;
  map: string;
  inputs: string[];
  imports: Map<string, string[]>;
  /** The modules are named as esbuild names them in the code. */
  modules: string[];
}

export async function bundleGame(file: string, root: string, options: Config['bundle'] = {}) {
  const { external = [], loader = {}, plugins = [], alias = {} } = options;
  const bundleWith = (defines: Record<string, string>) =>
    bundle(file, root, 'The game', {
      define: { ...defines, ...options.define },
      alias,
      loader: loader as BuildOptions['loader'],
      plugins: [
        hostModules((name) => isExternal(name, external), alias),
        ...(plugins as Plugin[]),
        ownZod(),
        textImports(options),
        screenImports(loader),
      ],
    });
  const bundled = await withViteEnv(root, bundleWith, ({ code }) => code);
  return { ...bundled, code: splitIntoSteps(bundled.code, bundled.modules) };
}

/** A config's packages, such as esbuild plugins, are loaded from where they are installed. */
export function bundleConfig(file: string, root: string, plugins: Plugin[] = []) {
  return bundle(file, root, 'The config', {
    plugins: [hostModules((name) => !isAbsolute(name)), ...plugins],
  });
}

async function bundle(file: string, root: string, what: string, options: BuildOptions) {
  const entry = relativePath(root, file);
  const located: Located = { sources: new Set(), named: new Set(), usesGlob: false };
  const result = await build({
    ...options,
    stdin: {
      contents: `import * as all from ${JSON.stringify(`./${entry}`)}; __runback.exports = all;`,
      resolveDir: root,
    },
    absWorkingDir: root,
    outfile: 'game.js',
    write: false,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // A script has no importer, so a computed import() must go through our `require`.
    supported: { 'dynamic-import': false, hashbang: false },
    // Serializers read `constructor.name`.
    keepNames: true,
    charset: 'utf8',
    legalComments: 'none',
    sourcemap: 'external',
    metafile: true,
    logLevel: 'silent',
    banner: { js: scriptBanner(entry) },
    footer: { js: SCRIPT_FOOTER },
    define: { ...LOCATION_DEFINES, ...options.define },
    plugins: [...(options.plugins ?? []), locations(root, options.loader ?? {}, located)],
  }).catch((error: BuildFailure) => {
    throw buildFailure(what, file, error);
  });
  refuseZod3(what, file, entry, result.warnings);
  const left = result.metafile.outputs['game.js']?.imports.find(
    ({ kind }) => kind === 'import-statement',
  );
  if (left) {
    throw fileError(
      `${what} does not build (${file}):\n  "${left.path}" is left out of the bundle.\n` +
        '    Map it to a file with `bundle.alias`, or list its package in `bundle.external`, in runback.config.ts.',
    );
  }
  const output = (name: string) =>
    result.outputFiles.find(({ path }) => path === join(root, name))?.text as string;
  const modules = Object.keys(result.metafile.inputs);
  const hasEsm = modules.some(
    (name) => name !== '<stdin>' && result.metafile.inputs[name]?.format === 'esm',
  );
  const named = nameNatively(output('game.js'));
  const code = addPrivateReaders(hasEsm ? named : withoutStrictMode(named));
  const fileOf = (name: string) => resolve(root, name.replace(/(\?[^/]*| with \{.*\})$/, ''));
  const filesOf = (names: string[]) => names.map(fileOf).filter((input) => existsSync(input));
  const inputs = filesOf(modules);
  const imports = new Map(
    Object.entries(result.metafile.inputs).map(([name, input]) => [
      fileOf(name),
      filesOf(input.imports.map(({ path }) => path)),
    ]),
  );
  // `__glob` is esbuild's helper for `import("./levels/" + name + ".js")`.
  located.usesGlob ||= code.includes('var __glob = ');
  const map = output('game.js.map');
  return { ...located, code, map, inputs, imports, modules } satisfies Bundle;
}

/** What zod 3 lacks would only fail once the adapter runs, as "(void 0) is not a function". */
function refuseZod3(what: string, file: string, entry: string, warnings: Message[]): void {
  const errors = warnings.filter(
    ({ id, text, location }) =>
      id === 'import-is-undefined' &&
      location?.file === entry &&
      ZOD.test(text.split('"').at(-2) ?? ''),
  );
  if (errors.length > 0) throw buildFailure(what, file, { errors } as BuildFailure);
}

const ADVICE: [RegExp, string][] = [
  [
    /no matching export in "[^"]*node_modules\/zod\//i,
    "Check the name. In a project that has zod 3, write `import * as z from 'zod/v4'`, which needs no install.",
  ],
  [/^Unexpected "\\x(ff|fe)"/, 'The file seems to be UTF-16. Save it as UTF-8.'],
  [
    /Invalid alias name/,
    '`bundle.alias` swaps packages. To swap a file, give `bundle.plugins` an onResolve for it.',
  ],
  [/Invalid define value/, 'Each value of `bundle.define` is code: wrap text in JSON.stringify().'],
  [/Invalid (loader|file extension)/, 'Write `bundle.loader` as { ".glsl": "text" }.'],
  [
    /No loader is configured for "\.node"/,
    'A native addon cannot be bundled. List its package in `bundle.external` in runback.config.ts.',
  ],
  [
    /No loader is configured for "([^"]+)"/,
    'Say how to read it in runback.config.ts, such as bundle: { loader: { "$1": "text" } } ("binary" gives bytes).',
  ],
  [
    /Could not resolve "[./]/,
    'Check the path. If your own build rewrites it, map it with `bundle.plugins` in runback.config.ts.',
  ],
  [
    /Could not resolve/,
    'Install the package, or map the name with `bundle.alias` or `bundle.external` in runback.config.ts.',
  ],
];

export function buildFailure(what: string, file: string, error: BuildFailure): Error {
  const errors = error.errors?.length ? error.errors : [{ text: error.message, location: null }];
  const problems = errors.slice(0, 5).map(describeProblem).join('\n');
  return fileError(`${what} does not build (${file}):\n${problems}`);
}

function describeProblem({ text, location }: Pick<Message, 'text' | 'location'>): string {
  const place = location
    ? `${location.file.replace(/\?script=\d+$/, '')}:${location.line}:${location.column + 1}: `
    : '';
  for (const [pattern, advice] of ADVICE) {
    const match = pattern.exec(text);
    if (match) return `  ${place}${text}\n    ${advice.replace('$1', match[1] ?? '')}`;
  }
  return `  ${place}${text}`;
}
