// Answers a page's requests from its build.
import { isAscii, isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import type { Build, SiteLayout } from '../../formats/build.js';
import { relativePath } from '../../paths.js';
import type { Lookups } from '../node/game-files.js';
import { PAGE_URL } from './page-url.js';
import { foldName, pathsFor } from './site-paths.js';

export interface SiteFile {
  /** The path is from the project's folder, and is spelled as the file's name is. */
  path: string;
  /** This is the value of the Content-Type header. */
  type: string;
  body: Buffer;
}

export class Site {
  /** This is the whole URL of the build's page. */
  readonly pageUrl: string;
  private readonly layout: SiteLayout;
  private readonly root: string;
  /** Only these listed files are ever read, so no URL can lead out of the build. */
  private readonly files = new Set<string>();
  private readonly filesByFoldedName = new Map<string, string>();

  constructor(build: Build) {
    this.layout = build.site as SiteLayout;
    this.pageUrl = new URL(this.layout.page, PAGE_URL).href;
    this.root = join(build.dir, build.files);
    for (const path of this.list(join(build.dir, build.files.split('/')[0] as string)).sort()) {
      this.files.add(path);
      this.filesByFoldedName.set(foldName(path), path);
    }
  }

  /** Gives the answer to a request for a whole URL, or `undefined` if the build has none. */
  find(url: string): SiteFile | undefined {
    const path = this.pathOf(url);
    if (path === undefined) return undefined;
    const body = readFileSync(join(this.root, path));
    return { path, type: mediaType(path, body), body };
  }

  /** A name in another letter case is found too, as it is on Windows and macOS. */
  pathOf(url: string): string | undefined {
    const paths = pathsFor(this.layout, url);
    return (
      paths.find((path) => this.files.has(path)) ??
      paths.map((path) => this.filesByFoldedName.get(foldName(path))).find(Boolean)
    );
  }

  /** Gives what a request that found nothing has asked of the project, which may have the file. */
  lookupsFor(url: string): Lookups {
    return pathsFor(this.layout, url)
      .filter((path) => !/(^|\/)\./.test(path))
      .map((path) => ({ path, access: 'read' }));
  }

  private list(dir: string): string[] {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const path = join(dir, entry.name);
      if (entry.isDirectory()) return this.list(path);
      return entry.isFile() ? relativePath(this.root, path) : [];
    });
  }
}

/** A page that is all ASCII gets no charset, so that its `<meta charset>` counts for its scripts. */
function mediaType(path: string, body: Buffer): string {
  const [type = '', charset] = (
    getMimeType(posix.basename(path).replace(/\.cjs$/, '.js')) ?? 'application/octet-stream'
  ).split(';');
  const isPlainPage = type === 'text/html' && isAscii(body);
  return charset && isUtf8(body) && !isPlainPage ? `${type}; charset=utf-8` : type;
}
