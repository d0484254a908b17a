import { isBuiltin } from 'node:module';
import { basename, extname } from 'node:path';
import type { Plugin } from 'esbuild';
import { PACKAGE_DIR } from '../../paths.js';

const STYLES = /\.(css|scss|sass|less|styl)$/;
export const MEDIA =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|mp3|ogg|wav|flac|m4a|aac|opus|mp4|webm|woff2?|ttf|otf|eot|glb|gltf)$/i;

/** Leaves `runback`, Node's modules and the externals to whoever evaluates the bundle. */
export function hostModules(
  isExternal: (name: string) => boolean,
  alias: Record<string, string> = {},
): Plugin {
  return {
    name: 'runback-host-modules',
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, namespace, kind }) => {
        if (namespace === 'host-esm') return { path, namespace: 'host' };
        // esbuild applies an alias only after every plugin has passed.
        const name = Object.hasOwn(alias, path) ? (alias[path] as string) : path;
        if (name !== 'runback' && !isBuiltin(name) && !isExternal(name)) return undefined;
        return { path: name, namespace: kind === 'require-call' ? 'host' : 'host-esm' };
      });
      build.onLoad({ filter: /./, namespace: 'host' }, ({ path }) => ({
        contents: `module.exports = __runback.require(${JSON.stringify(path)});`,
      }));
      // The default is written out, since esbuild would take an ES module's whole namespace for it.
      build.onLoad({ filter: /./, namespace: 'host-esm' }, ({ path }) => ({
        contents: `export * from ${JSON.stringify(path)};
          const all = __runback.require(${JSON.stringify(path)});
          export default all[Symbol.toStringTag] === "Module" ? all.default : all;`,
      }));
    },
  };
}

/** A project with no zod of its own gets Runback's, so that a starter game needs no install. */
export function ownZod(): Plugin {
  return {
    name: 'runback-zod',
    setup(build) {
      build.onResolve({ filter: /^zod(\/|$)/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === ownZod) return undefined;
        const from = (dir: string) =>
          build.resolve(path, { kind, resolveDir: dir, pluginData: ownZod });
        return (await from(resolveDir)).errors.length === 0 ? undefined : from(PACKAGE_DIR);
      });
    },
  };
}

/** Reads styles, media and web workers as Vite would, though they mean nothing headless. */
export function screenImports(loaders: Record<string, string>): Plugin {
  return {
    name: 'runback-screen-imports',
    setup(build) {
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path, suffix }) => {
        const query = new URLSearchParams(suffix);
        if (query.has('worker') || query.has('sharedworker')) {
          const message = `${basename(path)} is a web worker, which cannot run headless. Call its code directly.`;
          return {
            contents: `export default function () { throw new Error(${JSON.stringify(message)}); }`,
          };
        }
        if (!suffix && extname(path) in loaders) return undefined;
        if (query.has('url') || MEDIA.test(path)) {
          return { contents: `/${basename(path)}`, loader: 'text' };
        }
        return STYLES.test(path) ? { contents: 'export default {}' } : undefined;
      });
    },
  };
}
