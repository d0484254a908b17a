// Gives a page's files their URLs. All paths here are from the project's folder.
import { posix } from 'node:path';
import type { SiteLayout } from '../../formats/build.js';
import { urlPathOf } from '../../runtimes/page/site-paths.js';

type Mounts = SiteLayout['mounts'];

export interface PagePlace {
  path: string;
  /** This is the query and hash that the page is opened with. */
  suffix: string;
  /** This folder holds both the page and the adapter. */
  top: string;
  localCopies: Mounts;
}

/** A page's references may climb this many folders above the top one. */
export const MAX_CLIMB = 8;

/** A bundled module takes its `import.meta.url` from below this URL, which means the project's folder. */
export const SOURCES_URL = `/.sources${'/_'.repeat(MAX_CLIMB)}/`;
export const SOURCE_MOUNTS = levels('/.sources', '.', MAX_CLIMB);

/**
 * A page that reaches nothing above its folder lies at the site's root. Any other lies below "/_/", so
 * that "../style.css" and "/style.css" stay two URLs.
 */
export function layoutOf({ path, suffix, top, localCopies }: PagePlace, climb: number): SiteLayout {
  const folder = posix.dirname(path);
  const isAtRoot = climb === 0 && folder === top;
  const topUrl = isAtRoot ? '/' : `${'/_'.repeat(climb + 1)}/`;
  const fromTop = posix.relative(`/${top}`, `/${path}`);
  const folderUrl = posix.join(topUrl, posix.dirname(fromTop), '/');
  // Vite serves the files of public/ as if they lay beside the page.
  const withPublic = (dir: string) => [dir, posix.join(dir, 'public')];
  const atRoot = new Set([folder, top, '.'].flatMap(withPublic));
  const below: Mounts = [...levels('/_', top, climb), [folderUrl, posix.join(folder, 'public')]];
  return {
    page: topUrl + urlPathOf(fromTop) + suffix,
    mounts: [
      ...localCopies,
      ...(isAtRoot ? [] : below),
      ...[...atRoot].map((dir): Mounts[number] => ['/', dir]),
    ],
  };
}

/** Says how far above the top folder a URL leads, in the layout that allows the most. */
export function climbOf(url: URL): number {
  const depth = (/^(\/_)+(?=\/)/.exec(url.pathname)?.[0].length ?? 0) / 2;
  return depth === 0 ? 0 : Math.max(0, MAX_CLIMB + 1 - depth);
}

/** Mounts `folder` deep enough below `prefix` that each of `climb` folders above it has a URL too. */
function levels(prefix: string, folder: string, climb: number): Mounts {
  return Array.from({ length: climb + 1 }, (_, up) => [
    `${prefix}${'/_'.repeat(climb - up)}/`,
    posix.join(folder, '../'.repeat(up), '.').replace(/\/$/, ''),
  ]);
}
