// Bundling moves every file to one place, which breaks code that looks beside itself.
// Such a file gets a `__runbackHere` of its own, which `import.meta` and `__dirname` then mean.
import { readFileSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import type { Loader, Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { relativePath } from '../../paths.js';
import { globKey } from '../../runtimes/node/bundle-host.js';

export const LOCATION_DEFINES = {
  'import.meta': '__runbackHere',
  __dirname: '__runbackHere.dirname',
  __filename: '__runbackHere.filename',
};

export interface Located {
  sources: Set<string>;
  /** Those sources name these paths in literals. The ones that are files travel with the build. */
  named: Set<string>;
  usesGlob: boolean;
}

const SOURCE = /\.[cm]?[jt]sx?$/;
const STRICT = /^["']use strict["']/m;
const ASKS_LOCATION = /import\.meta\b(?!\.env|\.hot)|\b__dirname\b|\b__filename\b/;
const FILE_LITERAL = /["'`}]\/?([\p{L}\p{N}_@./ -]{1,200}\.\w{1,8})["'`]/gu;
const GLOB_CALL =
  /import\.meta\.glob\s*(?:<[^()]*>)?\(\s*(\[[^\]]*\]|'[^']*'|"[^"]*"|`[^`$]*`)\s*(?:,\s*(\{[^}]*\}))?/g;

export function locations(root: string, loaders: Record<string, string>, found: Located): Plugin {
  return {
    name: 'runback-locations',
    setup(build) {
      build.onLoad({ filter: SOURCE, namespace: 'file' }, ({ path }) => {
        const source = readFileSync(path, 'utf8');
        if (!ASKS_LOCATION.test(source)) return undefined;
        found.sources.add(path);
        for (const file of namedFiles(source, dirname(path))) found.named.add(file);
        const { imports, tables } = expandGlobs(source, path, root);
        found.usesGlob ||= tables.length > 0;
        const file = JSON.stringify(relativePath(root, path));
        // A directive only counts as the first statement.
        const strict = STRICT.test(source) ? '"use strict";' : '';
        const here = `${strict}var __runbackHere = /* @__PURE__ */ __runbackLocate();`;
        // The path goes below the source, alone on its line, so that its length shifts no column.
        const locate = `function __runbackLocate() { return __runback.locate(\n${file}\n, {${tables}}); }`;
        const extension = extname(path);
        return {
          // The prefix shares the first line, so that every line keeps its number.
          contents: `${here}${source.replace(/^\uFEFF?#!/, '//')}\n${[locate, ...imports].join('\n')}`,
          loader: (loaders[extension] ?? extension.replace(/^\.[cm]?/, '')) as Loader,
        };
      });
    },
  };
}

function namedFiles(source: string, dir: string): string[] {
  return [...source.matchAll(FILE_LITERAL)]
    .map((match) => resolve(dir, match[1] as string))
    .filter((file) => !SOURCE.test(file));
}

/** Expands the calls of Vite's `import.meta.glob` whose arguments are literals. */
function expandGlobs(source: string, path: string, root: string) {
  const imports: string[] = [];
  const tables = [...source.matchAll(GLOB_CALL)].map(([, list = '', options = '']) => {
    const patterns = [...list.matchAll(/["'`]([^"'`]*)["'`]/g)].map((match) => match[1] as string);
    const eager = /\beager["']?\s*:\s*true/.test(options);
    const query = /\b(?:query|as)["']?\s*:\s*["'`]\??(\w+)/.exec(options)?.[1];
    const entries = globFiles(patterns, path, root).map(([name, file]) => {
      const target = JSON.stringify(
        `./${relativePath(dirname(path), file)}${query ? `?${query}` : ''}`,
      );
      if (!eager) return `${JSON.stringify(name)}: () => import(${target})`;
      const module = `__runbackGlob${imports.length}`;
      imports.push(`import * as ${module} from ${target};`);
      return `${JSON.stringify(name)}: ${module}`;
    });
    return `get ${JSON.stringify(globKey(patterns, { eager, query }))}() { return {${entries}}; }`;
  });
  return { imports, tables: [...new Set(tables)] };
}

function globFiles(patterns: string[], importer: string, root: string): [string, string][] {
  const fromRoot = patterns[0]?.startsWith('/') ?? false;
  const cwd = fromRoot ? root : dirname(importer);
  const relative = patterns.map((pattern) => pattern.replace(/^(!?)\//, '$1'));
  return globSync(relative, { cwd, expandDirectories: false, ignore: ['**/node_modules/**'] })
    .sort()
    .map((file): [string, string] => [
      fromRoot ? `/${file}` : file.replace(/^(?!\.\.\/)/, './'),
      join(cwd, file),
    ])
    .filter(([, file]) => file !== importer);
}
