// Follows a page's tags, imports and style sheets to the files that they name.
import { isBuiltin } from 'node:module';
import { extname, resolve } from 'node:path';
import { build, type Loader } from 'esbuild';
import { getMimeType } from 'hono/utils/mime';
import type { SiteLayout } from '../../formats/build.js';
import { PAGE_URL } from '../../runtimes/page/page-url.js';
import { pathsFor } from '../../runtimes/page/site-paths.js';
import type { FolderFiles } from '../folder/folder-files.js';
import { findFile, linksOut } from './find-file.js';
import { decodeText, type Html, type HtmlScript, mappedImports, readHtml } from './html.js';
import { climbOf, layoutOf, MAX_CLIMB, type PagePlace } from './layout.js';

const NEEDS_COMPILING = /\.([cm]?ts|[jt]sx)$/i;
const VITE_FEATURE = /\bimport\.meta\.(env|glob)\b/;
const BESIDE_MODULE = /\bnew URL\(\s*(["'`])([^"'`$\n]+)\1\s*,\s*import\.meta\.url/g;
const IS_URL = /^(\.{0,2}\/|[a-z][a-z+.-]*:)/i;

type Kind = 'module' | 'classic' | 'resource';

/** A script of the page, with the path of its file if it has one. */
export type EntryScript = HtmlScript & { path?: string };

export class NamedFiles {
  /** The page's references reach this many folders above the top one. */
  climb = 0;
  /** A browser could not run the page's modules as they are written. */
  needsBundling = false;
  private readonly root: string;
  private readonly files: FolderFiles;
  private readonly layout: SiteLayout;
  private readonly seen = new Set<string>();

  constructor(root: string, place: PagePlace, files: FolderFiles) {
    this.root = root;
    this.files = files;
    this.layout = layoutOf(place, MAX_CLIMB);
  }

  /** Adds all that the page names, and gives those of its scripts that a bundle would replace. */
  async followPage(html: Html, url = new URL(this.layout.page, PAGE_URL)): Promise<EntryScript[]> {
    const base = parseUrl(html.base ?? '', url) ?? url;
    const page = { html, base };
    for (const resource of html.resources) await this.follow(resource, base, 'resource', page);
    for (const style of html.styles) await this.followStyle(style, base, page);
    for (const [, target] of html.imports)
      if (!target.endsWith('/')) await this.follow(target, base, 'classic', page);
    const entries: EntryScript[] = [];
    for (const script of html.scripts) {
      const kind = script.isModule ? 'module' : 'classic';
      if (script.src === undefined) {
        await this.followScript(script.text, kind, base, page, true);
        if (script.isModule) entries.push(script);
        continue;
      }
      const path = await this.follow(script.src, base, kind, page);
      const isOwn = parseUrl(script.src, base)?.origin === url.origin;
      if (path && isOwn && (script.isModule || NEEDS_COMPILING.test(path)))
        entries.push({ ...script, path });
    }
    return entries;
  }

  /** Gives the file that a URL means, if the build may have it. */
  locate(url: URL): string | undefined {
    for (const candidate of pathsFor(this.layout, url.href)) {
      this.files.watched.add(resolve(this.root, candidate));
      const path = findFile(this.root, candidate);
      if (path === undefined || linksOut(this.root, path)) continue;
      // Outside the project, only the kinds of file that pages are made of count.
      if (!path.startsWith('../') || getMimeType(path) || NEEDS_COMPILING.test(path)) return path;
    }
    return undefined;
  }

  private async follow(reference: string, from: URL, kind: Kind, page: Page) {
    const url = parseUrl(reference, from);
    const path = url && this.locate(url);
    if (!url || path === undefined) return undefined;
    this.files.add(path);
    this.climb = Math.max(this.climb, climbOf(url));
    const key = `${kind} ${path}`;
    if (this.seen.has(key)) return path;
    this.seen.add(key);
    const text = () => decodeText(this.files.read(path));
    if (/\.css$/i.test(path)) await this.followStyle(text(), url, page);
    else if (/\.html?$/i.test(path)) await this.followPage(readHtml(this.files.read(path)), url);
    else if (kind !== 'resource' && NEEDS_COMPILING.test(path)) this.needsBundling = true;
    else if (/\.m?js$/i.test(path))
      await this.followScript(text(), kind, url, page, !path.includes('node_modules/'));
    return path;
  }

  private async followScript(code: string, kind: Kind, url: URL, page: Page, isOwn: boolean) {
    if (!/\bimport\b|\bfrom\s*["']/.test(code)) return;
    if (kind === 'module' && isOwn && VITE_FEATURE.test(code)) this.needsBundling = true;
    for (const reference of namesBesideModule(code))
      await this.follow(reference, url, 'resource', page);
    for (const { path: specifier, kind: how, with: attributes } of await importsOf(code, 'js')) {
      if (how !== 'import-statement' && how !== 'dynamic-import') continue;
      const mapped = mappedImports(page.html, specifier);
      const next = how === 'import-statement' || kind === 'module' ? kind : 'classic';
      for (const target of mapped) await this.follow(target, page.base, next, page);
      if (mapped.length > 0) continue;
      if (IS_URL.test(specifier)) await this.follow(specifier, url, next, page);
      // A library may import one of Node's modules on a path that a browser never takes.
      const counts =
        kind === 'module' && (how === 'import-statement' || (isOwn && !isBuiltin(specifier)));
      if (counts && !attributes && !isNativeImport(specifier)) this.needsBundling = true;
    }
  }

  private async followStyle(code: string, url: URL, page: Page): Promise<void> {
    for (const { path } of await importsOf(code, 'css'))
      await this.follow(path, url, 'resource', page);
  }
}

interface Page {
  html: Html;
  base: URL;
}

export function namesBesideModule(code: string): string[] {
  return [...code.matchAll(BESIDE_MODULE)].map(([, , name = '']) => name);
}

function isNativeImport(specifier: string): boolean {
  if (/^(\/\/|[a-z][a-z+.-]*:)/i.test(specifier)) return true;
  const [path = '', query = ''] = specifier.split('?');
  const isViteQuery = /^(url|raw|inline|worker|sharedworker)\b/.test(query);
  return IS_URL.test(path) && /^\.m?js$/i.test(extname(path)) && !isViteQuery;
}

function parseUrl(reference: string, from: URL): URL | undefined {
  return URL.canParse(reference, from.href) ? new URL(reference, from) : undefined;
}

async function importsOf(contents: string, loader: Loader) {
  const result = await build({
    stdin: { contents, loader },
    bundle: true,
    external: ['*'],
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'silent',
    // The browser reports code that does not parse, when the page is played.
  }).catch(() => undefined);
  return result?.metafile.inputs['<stdin>']?.imports ?? [];
}
