// Bundles the modules of a page that a browser cannot run as they are written, such as a Vite project's.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { BUNDLES_FOLDER } from '../../formats/build.js';
import { relativePath } from '../../paths.js';
import { globKey, readGlob } from '../../runtimes/node/bundle-host.js';
import { urlPathOf } from '../../runtimes/page/site-paths.js';
import { buildFailure } from '../bundle/bundle.js';
import { ownZod } from '../bundle/imports-plugin.js';
import { type Located, locations } from '../bundle/location-plugin.js';
import { withViteEnv } from '../bundle/vite-env.js';
import { textImports } from '../line-ends.js';
import type { GameSource } from '../project.js';
import type { Html } from './html.js';
import { SOURCES_URL } from './layout.js';
import type { EntryScript } from './named-files.js';
import { type ViteContext, viteImports } from './vite-plugin.js';

export interface BrowserBundle extends Located {
  /** The keys are paths from the project's folder. */
  outputs: Map<string, Buffer>;
  inputs: string[];
  /** The modules are named as esbuild names them in the code. */
  modules: string[];
  /** Each leads from the URL of a worker's source to its bundle. */
  workers: [url: string, path: string][];
}

export interface BrowserJob extends Omit<ViteContext, 'options'> {
  source: GameSource;
  html: Html;
  scripts: EntryScript[];
}

export const PAGE_BUNDLE = `${BUNDLES_FOLDER}/page`;

const WORKER_CALL = /Worker\(\s*new URL\(\s*["'`]([^"'`$\n]+)["'`]\s*,\s*import\.meta\.url/g;

/** A package lies at the same path of every build, wherever a link to it leads. */
export function packagePath(path: string): string {
  return path.replace(/^.*node_modules\//, 'node_modules/');
}

/** This stands in for the host that `locations` calls. */
const BANNER = `${globKey}\n${readGlob}\nvar __runback = { locate(file, globs = {}) {
  const path = (${packagePath})(file).split("/").map(encodeURIComponent).join("/");
  const url = new URL(${JSON.stringify(SOURCES_URL)} + path, location.href).href;
  return { url, resolve: (to) => new URL(to, url).href,
    glob: (patterns, options) => ${readGlob.name}(globs, [patterns].flat(), options) };
} };`;

/** As in a Vite build, the page's modules become one, which runs them in their order. */
export async function bundleForBrowser(job: BrowserJob): Promise<BrowserBundle> {
  const { root } = job.source;
  const bundle: BrowserBundle = {
    ...{ sources: new Set(), named: new Set(), usesGlob: false },
    ...{ outputs: new Map(), inputs: [], modules: [], workers: [] },
  };
  const pagePath = relativePath(root, job.pageFile);
  const entries = job.scripts.map(({ path }, index) => path ?? `${pagePath}?script=${index}`);
  await addBundle(job, PAGE_BUNDLE, entries, bundle);
  const workers = new Set<string>();
  // A Set's loop also visits what a worker's own bundle adds.
  for (const file of bundle.sources) {
    for (const [, name = ''] of readFileSync(file, 'utf8').matchAll(WORKER_CALL)) {
      const path = relativePath(root, resolve(dirname(file), name));
      if (workers.has(path) || !existsSync(join(root, path))) continue;
      const output = `${BUNDLES_FOLDER}/worker-${workers.add(path).size}`;
      await addBundle(job, output, [path], bundle);
      const url = new URL(SOURCES_URL + urlPathOf(packagePath(path)), 'file:///');
      bundle.workers.push([decodeURIComponent(url.pathname), `${output}.js`]);
    }
  }
  return bundle;
}

async function addBundle(job: BrowserJob, name: string, entries: string[], into: BrowserBundle) {
  const { root, bundle: options = {} } = job.source;
  const { external = [], loader = {}, plugins = [], alias = {} } = options;
  const imports = entries.map((path) => `import ${JSON.stringify(`./${path}`)};`);
  const bundleWith = (defines: Record<string, string>) =>
    build({
      stdin: { contents: imports.join('\n'), resolveDir: root },
      absWorkingDir: root,
      outfile: `${name}.js`,
      publicPath: `/${BUNDLES_FOLDER}`,
      write: false,
      bundle: true,
      format: 'esm',
      platform: 'browser',
      target: 'es2022',
      jsx: 'automatic',
      keepNames: true,
      legalComments: 'none',
      sourcemap: 'external',
      sourcesContent: false,
      metafile: true,
      logLevel: 'silent',
      banner: { js: BANNER },
      define: {
        'import.meta.url': '__runbackHere.url',
        'import.meta.glob': '__runbackHere.glob',
        'import.meta.resolve': '__runbackHere.resolve',
        'import.meta.hot': 'undefined',
        ...defines,
        ...options.define,
      },
      alias,
      external,
      loader: loader as BuildOptions['loader'],
      plugins: [
        ...((job.source.revisionPlugins ?? []) as Plugin[]),
        inlineScripts(job),
        ...(plugins as Plugin[]),
        ownZod(),
        textImports(options),
        viteImports({ ...job, options }),
        locations(root, loader, into),
      ],
    }).catch((error) => {
      throw buildFailure('The page', job.pageFile, error);
    });
  const result = await withViteEnv(dirname(job.pageFile), bundleWith, ({ outputFiles }) =>
    outputFiles.flatMap(({ path, text }) => (path.endsWith('.js') ? text : [])).join('\n'),
  );
  for (const { path, contents } of result.outputFiles)
    into.outputs.set(relativePath(root, path), Buffer.from(contents));
  const modules = Object.keys(result.metafile.inputs);
  into.modules.push(...modules);
  const files = modules.map((it) => resolve(root, it.replace(/(\?[^/]*| with \{.*\})$/, '')));
  into.inputs.push(...files.filter((file) => existsSync(file)));
  // `__glob` is esbuild's helper for `import("./levels/" + name + ".js")`.
  into.usesGlob ||= Boolean(into.outputs.get(`${name}.js`)?.includes('var __glob = '));
}

/** A script in the page is a module of its own, whose lines and columns stay the page's. */
function inlineScripts({ html, scripts, pageFile }: BrowserJob): Plugin {
  return {
    name: 'runback-inline-scripts',
    setup(build) {
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path, suffix }) => {
        const script = scripts[Number(/^\?script=(\d+)$/.exec(suffix)?.[1])];
        if (!script || basename(path) !== basename(pageFile)) return undefined;
        const before = html.text.slice(0, script.textStart).replace(/[^\r\n]/g, ' ');
        const here = 'var __runbackHere = { url: document.baseURI };';
        // The declaration takes the place of blanks, where the page has enough before the script.
        return {
          contents: `${here}${before.replace(/^ +/, (blanks) => blanks.slice(here.length))}${script.text}`,
          loader: 'js',
        };
      });
    },
  };
}
