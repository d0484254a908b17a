import { expect } from 'vitest';
import { PageExplainer } from '../src/runtimes/page/explain-page-error.ts';
import { browserTest, openPage } from './support/browser.js';
import { pageProject } from './support/page-build.js';

const MAIN = `import { twice } from 'lib';
import './style.css';
import raw from './note.txt?raw';
import picture from './hero.svg';
import { count } from '/src/shared';
const read = async (url: string | URL) => (await fetch(url)).text();
const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const fromWorker = new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); });
window.seen = (async () => ({
  four: twice(2), raw, title: import.meta.env.VITE_TITLE, defined: DEFINED,
  color: getComputedStyle(document.body).color,
  picture: await read(picture),
  beside: await read(new URL('./note.txt', import.meta.url)),
  inPublic: await read('/level.txt'),
  levels: import.meta.glob('./levels/*.json', { eager: true, import: 'default' }),
  lazy: (await import('./lazy')).default,
  worker: await fromWorker,
  count: count(),
}))();
window.fail = function fail() { return new Error('in main').stack; };`;

browserTest('a Vite project runs in a browser, and its stacks name its sources', async () => {
  const { build } = pageProject({
    'index.html': `<!doctype html><meta charset="utf-8">
<script type="module">
  import { count } from './src/shared'; count();
  window.inline = () => new Error().stack;
</script>
<script type="module" src="/src/main.ts"></script>
<script>function classic() { return new Error().stack; }</script><body>`,
    'runback.config.ts': 'export default { bundle: { define: { DEFINED: "7" } } };',
    '.env': 'VITE_TITLE=Café',
    'public/level.txt': 'level',
    'src/main.ts': MAIN,
    'src/shared.ts': 'let n: number = 0; export const count = () => ++n;',
    'src/lazy.ts': 'export default "lazy" as string;',
    'src/worker.ts': 'import { twice } from "lib"; postMessage(twice(4 as number));',
    'src/style.css': 'body { color: rgb(1, 2, 3); background: url(/none.png), url(./hero.svg) }',
    'src/note.txt': 'note',
    'src/hero.svg': '<svg/>',
    'src/levels/a.json': '[1]',
    'node_modules/lib/index.js': 'require("fs"); exports.twice = (n) => n * 2;',
  });
  const built = await build();
  const page = await openPage();
  await page.context().route('**', (route) => {
    const file = built.site.find(route.request().url());
    return route.fulfill(file ? { body: file.body, contentType: file.type } : { status: 404 });
  });
  await page.goto(built.site.pageUrl);
  expect(await page.evaluate('seen')).toEqual({
    ...{ four: 4, raw: 'note', title: 'Café', defined: 7, color: 'rgb(1, 2, 3)' },
    ...{ picture: '<svg/>', beside: 'note', inPublic: 'level', lazy: 'lazy', worker: 8, count: 2 },
    levels: { './levels/a.json': [1] },
  });
  const explainer = new PageExplainer(built.build, built.site);
  const stacks = await page.evaluate('[fail(), inline(), classic()]');
  expect(stacks.map((stack) => explainer.explain({ stack }).frames)).toEqual([
    [{ name: 'fail', site: 'src/main.ts:20:40' }],
    [{ name: 'inline', site: 'index.html:4:25' }],
    [{ name: 'classic', site: 'index.html:7:37' }],
  ]);
  expect(explainer.relativize(`No ${built.site.pageUrl}`)).toBe('No index.html');
});
