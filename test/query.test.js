import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { query } from '../dist/node.js';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { commandsIn, expectShown } from './support/manual.js';
import { game, project, REPO } from './support/project.js';

/** Each line that a test expects to be blamed is marked with a comment. */
const SIM = `let hidden = 0;
class Hero {
  #secret = 0;
  life = 9;
  set health(value) { this.life = value; } // setter
  whisper() { this.#secret++; }
}
export const create = () => ({
  units: [{ id: 1, hp: 5 }, { id: 2, hp: 5 }], hero: new Hero(), bag: new Map([['a.b', 1]]), seen: new Set(),
  pos: { x: 0 }, flags: {}, grid: new Int8Array(4), gold: 3, speed: 1, noise: 0,
});
export const save = (w) => ({
  units: w.units.map((u) => ({ id: u.id, health: u.hp * 10 })), hero: w.hero, bag: w.bag, seen: w.seen,
  x: w.pos.x, flags: w.flags, grid: w.grid, gold: w.gold, speed: w.speed, noise: w.noise, hidden,
});
export function step(w, inputs, { tick, emit }) {
  if (tick === 0) {
    w.units[1].hp -= 1; // hit
    w.hero.health = 8;
    w.bag.set('a.b', 2); // map
    w.seen.add('cave'); // set
    w.pos = { x: 4 }; // parent
    w.flags.open = true; // key
    w.grid[2] = 7; // typed
    w.hero.whisper();
    hidden++;
    emit('hit', { by: inputs[0] });
  }
  if (tick === 1) {
    w.units.push({ id: 3, hp: 1 }); // push
    w.units[2].hp = 2;
    w.pos = { x: 5 };
    w.pos.x = 6; // fresh
  }
  if (tick === 2) w.units.shift(); // shift
  if (tick === 3) {
    w.speed = 0 / 0; // nan
    w.speed += 1;
  }
  if (tick === 5) {
    w.noise++;
    w.gold -= 5; // debt
    w.noise++;
  }
}`;
const at = (mark, source = SIM, file = 'sim.js') =>
  `${file}:${source.split('\n').findIndex((line) => line.endsWith(`// ${mark}`)) + 1}:`;
const ADAPTER = game(
  `create, save, tick: step, status: () => ({}), bot: () => (_, tick) => (tick === 0 ? ['axe'] : []),
   invariants: { solvent: (w) => w.gold >= 0 },`,
  "import { create, save, step } from './sim.js';",
);
const printed = (text) =>
  [...text.matchAll(/runback (query .*)/g)].map(([, words]) => words.trim());

async function played() {
  const folder = project({ 'runback.game.ts': ADAPTER, 'sim.js': SIM });
  const { stdout } = await folder.run('start seed=1');
  return {
    folder,
    stdout,
    ask: (options) => query({ cwd: folder.dir, target: 'last', ...options }),
  };
}

test('gives values, changes and the line of each write', async () => {
  const { folder, ask } = await played();
  const { json } = await folder.json('query last --path units.*.health --path bag.a.b --tick 1');
  expect(json).toMatchObject({ verified: true, tick: 1 });
  expect(json.values).toEqual({ 'units.0.health': 50, 'units.1.health': 40, 'bag.a.b': 2 });
  await expect(ask({ paths: ['unit.0.helth'] })).rejects.toThrow('Did you mean "units.0.health"?');
  await expect(ask({ tick: 7 })).rejects.toThrow('from 0 to 6');
  await expect(ask({ tick: 1, to: 2 })).rejects.toThrow('not both');

  const { verified, changes } = await ask({ from: 0, to: 3, writes: true });
  expect(verified).toBe(true);
  expect(changes[0]).toMatchObject({
    ...{ tick: 1, path: 'units.1.health', before: 50, value: 40, inputs: ['axe'] },
    events: [{ type: 'hit', data: { by: 'axe' } }],
  });
  const blamed = changes.map((it) => [
    `${it.tick} ${it.path}`,
    it.site?.replace(/\d+$/, '') ?? it.untraced,
  ]);
  expect(Object.fromEntries(blamed)).toMatchObject({
    '1 units.1.health': at('hit'),
    '1 hero.life': at('setter'),
    '1 bag.a.b': at('map'),
    '1 seen.0': at('set'),
    '1 x': at('parent'),
    '1 flags.open': at('key'),
    '1 grid.2': at('typed'),
    '1 hero.#secret': 'unreachable',
    '1 hidden': 'unreachable',
    '2 units.2': at('push'),
    '2 x': at('fresh'),
    '3 units.0.id': at('shift'),
    '3 units.2': at('shift'),
  });
});

test('prints queries that explain a NaN, a broken invariant and a difference', async () => {
  const { folder, stdout } = await played();
  const [broken, nan] = await Promise.all(printed(stdout).map((words) => folder.run(words)));
  expect(broken.stdout).toContain(at('debt'));
  expect(broken.stdout).not.toContain('noise');
  expect(nan.stdout).toContain(at('nan'));

  const plan = await folder.run('plan start total=1 seed=1 concurrent=1');
  const withoutId = (text) =>
    printed(text)
      .map((words) => words.replace(/ \w+/, ''))
      .sort();
  expect(withoutId(plan.stdout)).toEqual(withoutId(stdout));

  await folder.run('snapshot last --tick 2 --out two.json');
  folder.write({ 'sim.js': SIM.replace('hp -= 1', 'hp -= 2') });
  const differs = await folder.run(printed((await folder.run('replay last --current')).stdout)[0]);
  expect(differs).toMatchObject({ code: 1, stdout: expect.stringMatching(/^UNVERIFIED/) });
  expect(differs.stdout).toContain(at('hit'));
  const top = await query({ cwd: folder.dir, target: 'two.json' });
  expect(top).toMatchObject({ verified: false, tick: 2, values: { x: 6, gold: 3 } });
});

test('shows no line from a play that the traps changed, and bounds a long answer', async () => {
  const folder = project(
    game(`create: () => ({ count: 0, cells: Array(1200).fill(0) }),
      tick: (w) => { w.count += 'value' in Object.getOwnPropertyDescriptor(w, 'count') ? 1 : 2; w.cells.fill(w.count); },`),
  );
  await folder.run('start seed=1');
  const ask = (options) => query({ cwd: folder.dir, target: 'last', ...options });
  expect(await ask({ paths: ['count'], tick: 3, writes: true })).toMatchObject({
    verified: true,
    changes: [{ tick: 3, value: 3, untraced: 'disturbed' }],
  });
  const { changes, omitted } = await ask({ paths: ['cells'], from: 0 });
  expect([changes.length, omitted.changes]).toEqual([10_000, 2000]);
});

const WALK = readFileSync(join(REPO, 'docs/ants.md'), 'utf8').split('\n### ').slice(1);

test.each(WALK.map((part) => [part.split('\n')[0], part]))(
  'the manual finds: %s',
  async (_, part) => {
    const folder = project();
    const commands = commandsIn(part);
    const outputs = [];
    for (const words of commands) outputs.push((await folder.run(words)).stdout);
    expect(printed(outputs[1])[0].replace(/ \w+/, ' last')).toBe(commands[2]);
    expectShown(outputs.join('\n'), /```text\n(.*?)```/s.exec(part)[1]);
    expect(outputs[2]).toContain(`at ${/\*\*`(\w+)`\*\*/.exec(part)[1]} (`);
  },
);

browserTest('traces a write in a page', async () => {
  const script = `var state = { ship: { fuel: 9 } };
function burn() {
  state.ship.fuel--; // burn
  requestAnimationFrame(burn);
}
requestAnimationFrame(burn);`;
  const folder = project({
    'index.html': '<script src="main.js"></script>',
    'main.js': script,
    'runback.game.ts': `import { definePage } from 'runback';
export default definePage({ name: 'page', page: 'index.html', moves: () => [],
  status: (_, tick) => (tick === 4 ? { outcome: 'won' } : {}), save: () => ({ left: window.state.ship.fuel }) });`,
  });
  await folder.run('start seed=1');
  const { json } = await folder.json('query last --path left --from 2 --to 3 --writes');
  const site = expect.stringContaining(at('burn', script, 'main.js'));
  expect(json).toMatchObject({ verified: true, changes: [2, 3].map((tick) => ({ tick, site })) });
});

browserTest('the Deck shows who wrote a field of the state', async () => {
  const { folder } = await played();
  const deck = await startDeck(folder);
  const page = await deck.open(`#/run/${folder.records()[0].id}`);
  await page.getByText('Find what broke the invariant').waitFor();
  await page.getByRole('button', { name: 'gold -2' }).click();
  const changes = page.getByRole('region', { name: 'Changes' });
  await changes.getByText(at('debt')).waitFor();
  expect(await changes.textContent()).toContain('3 → -2');
  await page.getByRole('button', { name: 'Back to the state' }).click();
  expect(await page.getByRole('button', { name: 'gold -2' }).isVisible()).toBe(true);
});
