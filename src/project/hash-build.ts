// A build's hash covers all that decides how it plays, and nothing of where the checkout lies.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { ProgramLayout } from '../formats/build.js';
import type { Bundle } from './bundle/bundle.js';
import type { SiteDraft } from './page/draft-site.js';

/** A source map segment starts with a column of the bundle, which a longer path shifts. */
const BUNDLE_COLUMN = /(?<=^|[,;])[g-z0-9+/]*[A-Za-f]/g;

export function hashBuild(
  bundle: Bundle,
  assets: Map<string, Buffer>,
  external: string[],
  site?: SiteDraft,
  program?: ProgramLayout,
) {
  const digest = createHash('sha256').update(portableCode(bundle));
  digest.update(JSON.stringify(external));
  if (site) digest.update(JSON.stringify(site.layout));
  if (program) digest.update(JSON.stringify([program.folder, program.executables]));
  const entries = [...assets].map(([path, bytes]) => {
    const content = site?.browser?.outputs.has(path)
      ? portableOutput(path, bytes, site.browser.modules)
      : bytes;
    // A site or a program finds its files by their paths, so all of each one counts.
    return `${site || program ? path : portablePath(path)}\0${createHash('sha256').update(content).digest('hex')}`;
  });
  digest.update(JSON.stringify(entries.sort()));
  const codeHash = digest.copy().digest('hex').slice(0, 16);
  // Records quote source lines, so moving a line makes another build.
  digest.update(JSON.parse(bundle.map).mappings.replace(BUNDLE_COLUMN, ''));
  return { hash: digest.digest('hex').slice(0, 16), codeHash };
}

/** The way to a package or a linked folder depends on the checkout and the package manager. */
function portablePath(path: string): string {
  if (path.includes('node_modules/')) return path.replace(/^.*node_modules\//, 'node_modules/');
  return /(^|:)(\.\.)?\//.test(path) ? `../${posix.basename(path)}` : path;
}

/** esbuild writes a module's path in a comment, as its wrapper's name, and after a computed import. */
function portableCode({ code, modules }: Pick<Bundle, 'code' | 'modules'>): string {
  const known = new Set(modules);
  const portable = (text: string) => (known.has(text) ? portablePath(text) : text);
  return code
    .replace(/(?<=^\/\/ ).+|(?<=^\/\* ).+(?= \*\/$)/gm, portable)
    .replace(/(?<=")[^"\n]+(?=")/g, portable)
    .replace(/(?<="\) in ).+?(?='\(\) \{$|$)/gm, portable);
}

/** A file that was bundled for the browser names its modules as the adapter's bundle does. */
function portableOutput(path: string, bytes: Buffer, modules: string[]): string | Buffer {
  if (/\.(js|css)\.map$/.test(path))
    return JSON.parse(`${bytes}`).mappings.replace(BUNDLE_COLUMN, '');
  return /\.(js|css)$/.test(path) ? portableCode({ code: `${bytes}`, modules }) : bytes;
}
