import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { commandsIn, expectShown, tokensOf } from './support/manual.js';
import { project, REPO } from './support/project.js';
import { eventually } from './support/runs.js';

const blocks = tokensOf('README.md').filter(({ type }) => type === 'code');

test("the README's commands work in their order, and print what it shows", async () => {
  const folder = project();
  const ran = [];
  for (const { lang, text } of blocks) {
    for (const words of commandsIn(text)) {
      const [name] = words.split(' ');
      ran.push(name);
      // The usual port may be taken, and the doctor's usual budget is half a minute.
      const extra = { deck: '--port 0', doctor: 'total=3' }[name] ?? '';
      const { child, output, done } = folder.launch(`${words} ${extra}`);
      if (name === 'deck') {
        await eventually(() => expect(output.stdout).toContain('http://127.0.0.1:'));
        child.kill('SIGINT');
      }
      const { code, stdout, stderr } = await done;
      expect(code, `${words}\n${stderr}`).toBe(0);
      if (lang === 'console') expectShown(stdout, text);
    }
  }
  expect(ran).toEqual(expect.arrayContaining(['init', 'plan', 'replay', 'compare', 'deck']));
});

test("the README's adapter plays a game", async () => {
  const folder = project({
    'runback.game.ts': blocks.find(({ lang }) => lang === 'ts').text,
    'src/game.ts': `export const newGame = (seed) => ({ seed, over: false, hero: { alive: true } });
      export const chooseMove = (world, random) => random();
      export function step(world, [roll]) { world.over = true; world.hero.alive = roll < 0.5; }`,
  });
  const { json } = await folder.json('plan start total=20 seed=1');
  expect(Object.keys(json.verdicts)).toEqual(['success', 'lost']);
});

test("the README's program adapter plays a program that prints the line shown", async () => {
  const [, line] = /`(@runback .*?)`/.exec(readFileSync(join(REPO, 'README.md'), 'utf8'));
  const folder = project({
    'runback.game.ts': blocks.find(({ text }) => text.includes('defineProgram')).text,
    'my-game': `#!/bin/sh\necho '${line}'\n`,
  });
  chmodSync(folder.path('my-game'), 0o755);
  expect((await folder.json('start')).json).toMatchObject({ verdict: 'success', ticks: 950 });
});

test('the tutorial finds, explains and fixes its bug, and prints what it shows', async () => {
  const folder = project();
  const codes = [];
  let file;
  for (const { type, lang, text } of tokensOf('docs/tutorial.md')) {
    // The sentence before a block names the file that it writes or edits.
    if (type === 'paragraph') file = /`([\w.]+\.ts)`:$/.exec(text)?.[1];
    if (lang === 'ts') folder.write({ [file]: text });
    if (lang === 'diff') {
      const [before, after] = text.split('\n').map((line) => line.slice(1));
      folder.write({ [file]: folder.read(file).replace(before, after) });
    }
    if (lang === 'console') {
      const { code, stdout } = await folder.run(commandsIn(text)[0]);
      expectShown(stdout, text);
      codes.push(code);
    }
  }
  expect(codes).toEqual([1, 0, 1, 0, 0]);
});

const PAGES = readdirSync(join(REPO, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

test('the README lists every page, and every page that the code names exists', () => {
  const readme = readFileSync(join(REPO, 'README.md'), 'utf8');
  expect(PAGES.filter((page) => !readme.includes(`(${page})`))).toEqual([]);
  const code = globSync('{src,clients,starter,games,examples}/**/*.{ts,tsx,py,hpp,cpp}', {
    cwd: REPO,
    absolute: true,
  });
  const named = code.flatMap((file) => readFileSync(file, 'utf8').match(/docs\/[\w-]+\.md/g) ?? []);
  expect(PAGES).toEqual(expect.arrayContaining(named));
  expect(named).toContain('docs/protocol.md');
});

test('the page of the Node API has one row for each function, with what it returns', async () => {
  const rows = tokensOf('docs/api.md')
    .filter(({ type, header }) => type === 'table' && header[0].text === 'function')
    .flatMap((table) => table.rows);
  const functions = Object.keys(await import('../dist/node.js')).filter((it) => /^[a-z]/.test(it));
  expect(rows.map(([name]) => name.text.replaceAll('`', '')).sort()).toEqual(functions.sort());
  expect(rows.filter(([, , returns]) => returns.text === '')).toEqual([]);
});

test('every link in the manual leads to a file, and to its heading', () => {
  const anchorsOf = (file) =>
    tokensOf(file)
      .filter(({ type }) => type === 'heading')
      .map(({ text }) =>
        text
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = [];
  for (const file of ['README.md', 'CHANGELOG.md', 'examples/README.md', ...PAGES]) {
    void marked.walkTokens(tokensOf(file), ({ href }) => {
      if (href === undefined || /^\w+:/.test(href)) return;
      const [path, anchor] = href.split('#');
      const target = path === '' ? file : join(dirname(file), path);
      if (!existsSync(join(REPO, target)) || (anchor && !anchorsOf(target).includes(anchor)))
        broken.push(`${file}: ${href}`);
    });
  }
  expect(broken).toEqual([]);
});
