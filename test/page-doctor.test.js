// The doctor and other commands on a page, in real Chromium.
import { expect } from 'vitest';
import { CHROMIUM_NAMES } from '../src/runtimes/page/chromium.ts';
import { needs } from './support/needs.js';
import { project } from './support/project.js';

const { test } = needs(...CHROMIUM_NAMES);

const page = (script, keys = '') =>
  project({
    'index.html': '<!doctype html><p id="box">box</p><script src="game.js"></script>',
    'game.js': `window.game = { roll: Math.random(), looks: 0, pushes: 0 };\n${script}`,
    'worker.js': '',
    'runback.game.ts': `import { definePage } from 'runback';
export default definePage({
  name: 'page', page: 'index.html', create: () => window.game, save: (game) => game,
  status: (_, tick) => (tick === 4 ? { outcome: 'won' } : {}), ${keys}
});`,
  });

test('the doctor finds hooks that change a page, and counts no check that cannot apply', async () => {
  const { json } = page(
    '',
    `bot: () => (game, tick) => { if (tick === 0) game.pushes++; return []; },
     agents: (game) => { game.looks++; return []; },`,
  );
  const { json: result, code } = await json('doctor total=1 seed=1');
  expect(result.faults).toMatchObject([
    { kind: 'bot_changes_world', path: 'pushes', tick: 1 },
    { kind: 'observer_changes_world', path: 'looks', hook: 'agents' },
  ]);
  expect(code).toBe(1);
  const inapplicable = result.coverage.checks.filter(({ status }) => status === 'not_applicable');
  expect(inapplicable.map(({ check }) => check).join(' ')).toBe(
    'module_state save_incomplete ambient_random ambient_clock ambient_locale ambient_time_zone engine_dependent',
  );
  for (const { reason, seeds } of inapplicable)
    expect([reason, seeds]).toEqual([expect.stringMatching(/page/), 0]);
  expect(result.missingHooks.map(({ hook }) => hook)).not.toContain('load');
  expect(result.isolation).toBeNull();
});

test('what cannot be held still is named with its line, by the doctor and by a plan', async () => {
  const { run, json, write } = page(`new Worker('worker.js');
new ResizeObserver(() => {}).observe(box);
box.addEventListener('transitionend', () => {});
box.animate({ opacity: [0, 1] }, 10);
navigator.serviceWorker.register('worker.js');
game.mark = performance.mark('loaded').startTime;
fetch(['level', 'json'].join('.'));`);
  const { stdout } = await run('doctor total=1 seed=1');
  expect(stdout).toMatch(
    /fault unseeded: seed 1.*`mark`, most likely this: Worker \(game.js:2:1\)/s,
  );
  expect(stdout).toMatch(/warning real_time: seed \d\s+ResizeObserver \(game.js:3:\d+\) reports/);
  expect(stdout).toMatch(/A CSS transition or animation \(game.js:4:\d+\) moves on game time/);
  expect(stdout).toMatch(/A Web Animation \(game.js:5:\d+\).*A service worker \(game.js:6:/s);
  expect(stdout).toMatch(/do not apply.*save_incomplete: A page cannot begin from a save/s);

  const { json: plan } = await json('plan start total=1 seed=1');
  const { message } = plan.warnings.find(({ code }) => code === 'real_time');
  expect(message).toMatch(/exactly: ResizeObserver \(game.js:3:\d+\), Worker \(game.js:2:1\)\./);

  write({ '.gitignore': 'level.json', 'level.json': '[]' });
  const ignored = await run('start');
  expect(ignored.stderr).toMatch(/level\.json.*assets/s);
  expect(ignored.code).toBe(3);
});

test("a page's run is shrunk and analyzed, and what needs Node is refused with the next step", async () => {
  const { run, json } = page(
    "onkeydown = ({ key }) => { if (key === 'x') throw new Error('no x'); };",
    "bot: () => (_, tick) => [{ key: tick === 1 ? 'x' : 'a' }],",
  );
  expect((await json('start seed=1')).json.verdict).toBe('crashed');
  const shrunk = await run('shrink last --out .runback/shrunk.json');
  expect(shrunk.stdout).toContain('from 2 inputs in 2 ticks to 1 input in 1 tick');
  expect((await run('analyze .runback/shrunk.json')).stdout).toContain('Error: no x');
  expect((await run('analyze last --ahead')).stderr).toContain('a save. Leave --ahead out');
  expect((await run('start --inspect')).stderr).toContain('is a page. Leave out --inspect');
});
