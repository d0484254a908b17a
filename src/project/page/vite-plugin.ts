// Resolves and loads imports for the browser as Vite does.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, extname, join } from 'node:path';
import type { Plugin } from 'esbuild';
import type { Config } from '../../game/config.js';
import { PACKAGE_DIR } from '../../paths.js';
import { MEDIA } from '../bundle/imports-plugin.js';
import { withBuildLineEnds } from '../line-ends.js';

export interface ViteContext {
  options: Config['bundle'];
  pageFile: string;
  /** Says whether the page's import map answers a specifier. */
  isMapped(specifier: string): boolean;
  /** Gives the file that a URL from the site's root means. */
  fileAt(urlPath: string): string | undefined;
}

export function viteImports({ options, pageFile, isMapped, fileAt }: ViteContext): Plugin {
  return {
    name: 'runback-vite-imports',
    setup(build) {
      build.onResolve({ filter: /^\/[^/]/ }, async ({ path, kind, pluginData }) => {
        if (pluginData === viteImports) return undefined;
        const file = fileAt(path);
        // A style's URL from the root is asked of the site, as a file of public/ is.
        if (kind === 'url-token') return { path, external: true };
        const suffix = /\?.*/.exec(path)?.[0];
        if (file) return { path: file, suffix };
        const found = await build.resolve(`.${path}`, {
          kind,
          resolveDir: dirname(pageFile),
          pluginData: viteImports,
        });
        return found.errors.length === 0 ? found : undefined;
      });
      build.onResolve({ filter: /^[^/]/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === viteImports) return undefined;
        if (isMapped(path)) return { path, external: true };
        if (path === 'runback') return { path: join(PACKAGE_DIR, 'dist/index.js') };
        const mayLack = kind === 'url-token' || isBuiltin(path);
        if (!mayLack) return undefined;
        const found = await build.resolve(path, { kind, resolveDir, pluginData: viteImports });
        if (found.errors.length === 0) return undefined;
        return kind === 'url-token' ? { path, external: true } : { path, namespace: 'node-only' };
      });
      build.onLoad({ filter: /./, namespace: 'node-only' }, () => ({
        contents: 'module.exports = {};',
      }));
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path, suffix }) => {
        const query = new URLSearchParams(suffix);
        const as = (loader: 'text' | 'file' | 'dataurl') => ({
          contents: withBuildLineEnds(readFileSync(path), options),
          loader,
        });
        if (query.has('inline') && !query.has('worker'))
          return as(path.endsWith('.css') ? 'text' : 'dataurl');
        if (query.has('worker') || query.has('sharedworker')) {
          const url = `new URL(${JSON.stringify(`./${basename(path)}`)}, import.meta.url)`;
          const kind = query.has('worker') ? 'Worker' : 'SharedWorker';
          return {
            errors: [
              {
                text: `${basename(path)}${suffix} cannot be bundled. Write new ${kind}(${url}, { type: "module" }).`,
              },
            ],
          };
        }
        if (!suffix && extname(path) in (options?.loader ?? {})) return undefined;
        return query.has('url') || MEDIA.test(path) ? as('file') : undefined;
      });
    },
  };
}
