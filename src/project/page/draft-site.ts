// Collects what a page's build holds beside its adapter: the site's files, and their URLs.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError } from '../../errors.js';
import type { SiteLayout } from '../../formats/build.js';
import { didYouMean } from '../../game/nearest.js';
import type { PageGame } from '../../game/page-contract.js';
import { ancestors, isInside, relativePath, stat } from '../../paths.js';
import { PAGE_URL } from '../../runtimes/page/page-url.js';
import { mountKey } from '../../runtimes/page/site-paths.js';
import { ENV_FILES } from '../bundle/vite-env.js';
import { FolderFiles } from '../folder/folder-files.js';
import { type GameSource, PAGE_FILE } from '../project.js';
import {
  type BrowserBundle,
  bundleForBrowser,
  PAGE_BUNDLE,
  packagePath,
} from './browser-bundle.js';
import { findFile, linksOut } from './find-file.js';
import { type Html, mappedImports, readHtml } from './html.js';
import { layoutOf, type PagePlace, SOURCE_MOUNTS } from './layout.js';
import { type EntryScript, NamedFiles, namesBesideModule } from './named-files.js';

export interface SiteDraft {
  layout: SiteLayout;
  /** The keys are paths from the project's folder. */
  assets: Map<string, Buffer>;
  /** These files went into the site. */
  files: string[];
  /** A change to one of these can change which files go in. */
  watched: string[];
  browser?: BrowserBundle;
}

const VITE_CONFIGS = ['js', 'mjs', 'ts', 'mts'].map((end) => `vite.config.${end}`);

export async function draftSite(
  source: GameSource,
  adapter: PageGame,
  buildsDir: string,
): Promise<SiteDraft> {
  const { root } = source;
  const files = new FolderFiles(source, buildsDir);
  const page = findPage(source, adapter.page);
  const pageFile = join(root, page.path);
  if (!(await files.addAssets())) {
    await files.addFolder(dirname(source.file));
    // The page may lie beside the adapter's folder, or in one that git ignores, such as dist/.
    if (!files.paths.has(page.path)) await files.addFolder(dirname(pageFile));
  }
  files.add(page.path);
  const place = { ...page, localCopies: await addLocalCopies(source, adapter, files) };
  const html = readHtml(files.read(page.path));
  const named = new NamedFiles(root, place, files);
  const scripts = await named.followPage(html);
  const isVite = VITE_CONFIGS.some((name) => stat(join(dirname(pageFile), name)));
  const isBundled = scripts.length > 0 && (named.needsBundling || isVite || source.bundle);

  const site: SiteDraft = {
    layout: layoutOf(place, named.climb),
    assets: new Map([...files.paths].sort().map((path) => [path, files.read(path)])),
    files: [...files.paths].map((path) => resolve(root, path)),
    watched: [...files.watched],
  };
  if (!isBundled) return site;
  const browser = await bundleForBrowser({
    ...{ source, pageFile, html, scripts },
    isMapped: (specifier) => mappedImports(html, specifier).length > 0,
    fileAt(urlPath) {
      const path = named.locate(new URL(urlPath, PAGE_URL));
      return path && resolve(root, path);
    },
  });
  addBundle(site, browser, root, files);
  site.assets.set(page.path, pageWithBundle(html, scripts, browser));
  site.files.push(...ENV_FILES.map((name) => join(dirname(pageFile), name)));
  return site;
}

function findPage({ file, root }: GameSource, page: string): Omit<PagePlace, 'localCopies'> {
  const refuse = (problem: string) => fileError(`The game does not load (${file}): ${problem}`);
  if (/^(https?:)?\/\//.test(page))
    throw refuse(`page is the address ${page}, and a page has no network. Name its HTML file.`);
  const folder = dirname(file);
  const typed = stat(resolve(folder, page)) ? page : (page.split(/[?#]/)[0] as string);
  // A leading slash means the site's root, unless the whole is a path into the project.
  const given = resolve(folder, isInside(root, typed) ? typed : `./${typed.replaceAll('\\', '/')}`);
  const wanted = stat(given)?.isDirectory() ? join(given, 'index.html') : given;
  const home = isInside(root, folder) ? root : folder;
  const outside = refuse(
    `its page ${wanted} lies outside the project (${home}). Move the adapter, or put a runback.config.ts in a folder that holds both.`,
  );
  if (!isInside(home, wanted)) throw outside;
  const found = findFile(home, relativePath(home, wanted));
  if (found === undefined) {
    const beside = stat(dirname(wanted))?.isDirectory() ? readdirSync(dirname(wanted)) : [];
    const advice = didYouMean(
      basename(wanted),
      beside.filter((it) => PAGE_FILE.test(it)),
    );
    throw refuse(
      `its page ${wanted} does not exist. ${advice || "Give `page` the HTML file's path from the adapter's folder."}`,
    );
  }
  if (linksOut(home, found)) throw outside;
  if (!PAGE_FILE.test(found)) throw refuse(`page must name an HTML file, not ${typed}.`);
  const top = ancestors(folder).find((dir) => isInside(dir, wanted)) as string;
  return {
    path: relativePath(root, join(home, found)),
    suffix: page.slice(typed.length),
    top: relativePath(root, top) || '.',
  };
}

async function addLocalCopies({ file, root }: GameSource, adapter: PageGame, files: FolderFiles) {
  const mounts: SiteLayout['mounts'] = [];
  for (const [url, typed] of Object.entries(adapter.localCopies ?? {})) {
    const key = mountKey(url) ?? url;
    const target = resolve(dirname(file), typed);
    const isFolder = stat(target)?.isDirectory();
    if (isFolder === undefined || (key.endsWith('/') && !isFolder)) {
      const problem = isFolder === undefined ? 'does not exist' : 'is no folder';
      throw fileError(
        `The game does not load (${file}): localCopies maps ${url} to ${target}, which ${problem}. Save the copy there, or mend the path.`,
      );
    }
    const path = relativePath(root, target) || '.';
    if (isFolder) await files.addFolder(target);
    else files.add(path);
    mounts.push([isFolder ? key.replace(/\/?$/, '/') : key, path]);
  }
  // The longest prefix is the most exact.
  return mounts.sort(([a], [b]) => b.length - a.length);
}

function addBundle(
  site: SiteDraft,
  browser: BrowserBundle,
  root: string,
  files: FolderFiles,
): void {
  site.browser = browser;
  site.layout.mounts.unshift(...browser.workers, ...SOURCE_MOUNTS);
  site.files.push(...browser.inputs);
  for (const [path, bytes] of browser.outputs) site.assets.set(path, bytes);
  // These are what a module asks for with `new URL(name, import.meta.url)`.
  for (const file of browser.sources) {
    for (const name of namesBesideModule(readFileSync(file, 'utf8'))) {
      const wanted = resolve(dirname(file), name.replace(/[?#].*/, ''));
      const path = relativePath(root, wanted);
      site.watched.push(wanted);
      if (!stat(wanted)?.isFile() || basename(path).startsWith('.') || linksOut(root, path))
        continue;
      files.add(path);
      site.files.push(wanted);
      site.assets.set(packagePath(path), files.read(path));
    }
  }
}

/** The bundle runs where the last of its scripts stood, and every line of the page keeps its number. */
function pageWithBundle(
  { text }: Html,
  scripts: EntryScript[],
  { outputs }: BrowserBundle,
): Buffer {
  const style = outputs.has(`${PAGE_BUNDLE}.css`)
    ? `<link rel="stylesheet" href="/${PAGE_BUNDLE}.css">`
    : '';
  let tags = `${style}<script type="module" src="/${PAGE_BUNDLE}.js"></script>`;
  let page = text;
  for (const { start, end } of scripts.toReversed()) {
    page =
      page.slice(0, start) +
      tags +
      text.slice(start, end).replace(/[^\r\n]/g, '') +
      page.slice(end);
    tags = '';
  }
  // The mark overrules whatever encoding the page declares.
  return Buffer.from(`\uFEFF${page}`);
}
