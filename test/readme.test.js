import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { project, REPO } from './support/project.js';
import { eventually } from './support/runs.js';

const tokensOf = (file) => marked.lexer(readFileSync(join(REPO, file), 'utf8'));
const blocks = tokensOf('README.md').filter(({ type }) => type === 'code');
const withoutIds = (text) => text.replace(/\br[0-9a-z]{12}\b/g, 'ID');

test("the README's commands work in their order, and print what it shows", async () => {
  const folder = project();
  const ran = [];
  for (const { lang, text } of blocks) {
    for (const [, words] of text.matchAll(/^(?:\$ )?npx runback ([^#\n]*)/gm)) {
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
      const shown = lang === 'console' ? text.split('\n').slice(1) : [];
      for (const line of shown.filter((it) => it.trim() !== '...'))
        expect(withoutIds(stdout)).toContain(withoutIds(line));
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

test('every link in the manual leads to a file, and to its heading', () => {
  const pages = readdirSync(join(REPO, 'docs')).filter((name) => name.endsWith('.md'));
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
  for (const file of ['README.md', 'examples/README.md', ...pages.map((name) => `docs/${name}`)]) {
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
