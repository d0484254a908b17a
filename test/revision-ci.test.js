// Runs the commands of docs/ci.md as the page gives them.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, game, REPO } from './support/project.js';
import { bot, duel, GIT_ENV, repository } from './support/repository.js';

const PAGE = readFileSync(join(REPO, 'docs/ci.md'), 'utf8');
const recipe = (word) =>
  [...PAGE.matchAll(/```sh\n(git bisect[^`]*)```/g)].find(([, text]) => text.includes(word))[1];

function installed(files) {
  const repo = repository({ '.gitignore': 'node_modules', ...files });
  repo.link('node_modules/.bin/runback', BIN);
  const shell = (script, env) =>
    spawnSync('sh', ['-ec', script], {
      cwd: repo.dir,
      env: { ...GIT_ENV, ...env },
      encoding: 'utf8',
    });
  return { ...repo, shell };
}

const ADAPTER = game(
  `bot: () => () => [skill],
  tick: (world, [hit]) => { world.count += hit + wind; },
  status: ({ count }) => (count ? { outcome: count > 5 ? 'won' : 'lost' } : {}),`,
  "import { skill } from './bot.js'; import { wind } from './rules.js';",
);
const rules = (wind) => `export const wind = ${wind};`;

test('bisecting finds the bot with retry and the rules with replay, past a broken commit', async () => {
  const repo = installed({ 'runback.game.ts': ADAPTER, 'bot.js': bot(9), 'rules.js': rules(0) });
  const GOOD = repo.commit();
  const won = (await repo.json('start seed=1')).json.id;
  repo.commit({ 'bot.js': 'export const = ;' });
  repo.commit({ 'bot.js': bot(8) });
  const botBroke = repo.commit({ 'bot.js': bot(2) });
  const rulesChanged = repo.commit({ 'rules.js': rules(1) });
  const lost = (await repo.json('start seed=1')).json.id;

  const bisect = (word, RUN) => repo.shell(recipe(word), { GOOD, RUN });
  expect(bisect('retry', lost).stdout).toContain(`${botBroke} is the first bad commit`);
  expect(bisect('replay', won).stdout).toContain(`${rulesChanged} is the first bad commit`);

  for (const word of ['retry', 'replay']) {
    // Only the broken commit lies between these two.
    repo.git('checkout', '--quiet', `${botBroke}~1`);
    bisect(word, word === 'retry' ? lost : won);
    expect(repo.git('bisect', 'log')).toContain('git bisect skip');
    repo.git('bisect', 'reset');
    expect(bisect(word, 'no-such-run').status).not.toBe(0);
    expect(repo.git('bisect', 'log')).not.toMatch(/^git bisect (bad|good|skip)/m);
    repo.git('bisect', 'reset');
  }
});

test("the workflow's step fails on a worse pull request, and still writes its report", () => {
  const repo = installed({ 'runback.game.ts': duel(), 'bot.js': bot(9) });
  repo.commit();
  repo.commit({ 'bot.js': bot(1) });
  const [, step] = /name: Compare\n +run: \|\n((?: {10}.*\n)+)/.exec(PAGE);
  const env = { RUNNER_TEMP: repo.dir, GITHUB_STEP_SUMMARY: repo.path('summary.md') };
  const { status, stderr } = repo.shell(step.replaceAll('npx ', 'node_modules/.bin/'), env);
  expect(status, stderr).toBe(1);
  expect(repo.read('playtest.md')).toMatch(/^#.*\bworse\b/is);
  expect(repo.read('summary.md')).toBe(repo.read('playtest.md'));
});
