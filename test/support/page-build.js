// Builds a page in this process, with no browser.
import { currentBuild } from '../../src/project/current-build.ts';
import { needGame, openProject } from '../../src/project/project.ts';
import { Site } from '../../src/runtimes/page/site.ts';
import { project } from './project.js';

/** Source of a page's adapter. `keys` is text that adds to or overrides its keys. */
export function pageAdapter(keys = '', prelude = '') {
  return `import { definePage } from 'runback';
${prelude}
export default definePage({ name: 'page', page: 'index.html', ${keys} });`;
}

/** As `project`, with `build(game)`. Its `text(url)` is the answer to a URL from the page. */
export function pageProject(files) {
  const folder = project(files);
  const buildsDir = folder.path('.runback/builds');
  const source = async (game) => needGame(await openProject({ cwd: folder.dir, game }));
  const build = async (game) => served(await currentBuild(await source(game), buildsDir));
  return { ...folder, buildsDir, source, build };
}

export function served(build) {
  const site = new Site(build);
  const find = (url) => site.find(new URL(url, site.pageUrl).href);
  return { ...build, build, site, find, text: (url) => find(url)?.body.toString() };
}
