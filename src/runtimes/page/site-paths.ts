// Says which paths of a project a URL may mean. Building a site and serving it both go by this.
import { posix } from 'node:path';
import type { SiteLayout } from '../../formats/build.js';
import { PAGE_URL } from './page-url.js';

/** The paths are from the project's folder, and the first that is a file answers. */
export function pathsFor({ mounts }: Pick<SiteLayout, 'mounts'>, url: string): string[] {
  const key = mountKey(url);
  if (key === undefined) return [];
  const paths = mounts.flatMap(([prefix, target]) => {
    if (!prefix.endsWith('/')) return key === prefix ? target : [];
    if (!key.startsWith(prefix)) return [];
    const rest = key.slice(prefix.length);
    // The URL's parser has resolved plain dots, so these came from an encoded slash.
    if (rest.split('/').includes('..')) return [];
    return posix.join(target, rest, rest === '' || rest.endsWith('/') ? 'index.html' : '');
  });
  return [...new Set(paths)];
}

/** A URL of the site gives its decoded path, and any other gives "//host/path". */
export function mountKey(url: string): string | undefined {
  if (!URL.canParse(url, PAGE_URL)) return undefined;
  const { protocol, host, pathname } = new URL(url, PAGE_URL);
  if (protocol !== 'https:' && protocol !== 'http:') return undefined;
  const path = decodePath(pathname).replace(/[\\/]+/g, '/');
  return host === new URL(PAGE_URL).host ? path : `//${host}${path}`;
}

/** A "%" that begins no escape is part of the name. */
function decodePath(path: string): string {
  return path.replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
}

export function urlPathOf(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** Two names that Windows or macOS takes for the same file fold to the same text. */
export function foldName(path: string): string {
  return path.normalize('NFC').toLowerCase();
}
