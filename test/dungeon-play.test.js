import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { dungeonProject, eventsOf } from './support/dungeon.js';
import { REPO } from './support/project.js';

// docs/dungeon.md gives these setups.
test.each([
  ['party_wiped', 'crypt level=5', /^party wiped to trash: \w/],
  ['stalled_timeout', 'mines relay=false level=30', /^stalled for 120 s: \w/],
  ['no_progress', 'foundry relay=false level=70', /^no progress past \d+ for 600 s/],
  ['overall_timeout', 'crypt overallTimeoutS=300', /^not over after 300 s/],
])('%s comes of playing %s', async (verdict, words, reason) => {
  const record = await dungeonProject().start(`${words} seed=1`);
  expect(record.verdict).toBe(verdict);
  expect(record.reason).toMatch(reason);
  expect(record.diagnostics.bossesLeft).not.toEqual([]);
});

test('without the relay, the party pauses at the door that the set-piece opens', async () => {
  const record = await dungeonProject().start('crypt relay=false level=30 seed=1');
  const reason = 'the Tomb Seal is shut, and waits for the Waking Bell';
  expect(record).toMatchObject({
    verdict: 'paused_timeout',
    pauses: [{ reason, endTick: null }],
    diagnostics: { phase: 'paused', bossesLeft: ['Lord Ashgrave'] },
  });
  expect(eventsOf(record, 'pause')).toMatchObject([{ data: { reason } }]);
  expect(eventsOf(record, 'trigger')).toEqual([]);
});

test('a clear records its bosses, pulls and party, and replays', async () => {
  const { start, folder } = dungeonProject();
  const record = await start('crypt level=30 ilvl=30 quality=4 seed=1');
  expect(record.verdict).toBe('success');
  expect(record.milestones.map(({ name }) => name)).toEqual([
    'Sexton Morrow',
    'The Drowned Bride',
    'Lord Ashgrave',
  ]);
  expect(eventsOf(record, 'trigger')).toMatchObject([{ data: { name: 'the Waking Bell' } }]);

  const pulls = eventsOf(record, 'pull').map(({ data }) => data);
  expect(pulls).toHaveLength(record.metrics.pulls.last);
  expect(pulls[0]).toMatchObject({ pack: 'Gate Shamblers', expected: 2, met: 2 });
  const linked = pulls.find(({ pack }) => pack === 'Mourners' || pack === 'Pallbearers');
  expect(linked.met).toBeGreaterThan(linked.expected);

  const { party, members, bossesLeft } = record.diagnostics;
  expect(party.map(({ role }) => role)).toEqual(['tank', 'healer', 'dps', 'dps', 'dps']);
  for (const member of party) {
    expect(Object.keys(member)).toEqual(expect.arrayContaining(['name', 'class', 'spec']));
    expect(member.level).toBe(30);
    expect(member.ilvl).toBeLessThanOrEqual(30);
  }
  expect(Object.keys(members[0])).toEqual(expect.arrayContaining(['x', 'y', 'health', 'target']));
  expect(bossesLeft).toEqual([]);
  expect((await folder.json('replay last')).json.replay.result).toBe('pass');
});

test('a weak party dies, undoes wipes inside their grace, and gives up', async () => {
  const { runs } = await dungeonProject().plan('crypt level=17', 30);
  for (const run of runs) {
    const deaths = eventsOf(run, 'death').map(({ data }) => data);
    expect(deaths).toHaveLength(run.metrics.deaths.last);
    for (const { name, killer } of deaths) {
      expect(run.diagnostics.party.map((member) => member.name)).toContain(name);
      expect(killer).toMatch(/^[A-Z]/);
    }
  }

  const wiped = runs.filter(({ verdict }) => verdict === 'party_wiped');
  expect(wiped).not.toEqual([]);
  for (const run of wiped) expect(run.reason).toContain(eventsOf(run, 'wipe').at(-1).data.pack);

  const undone = runs.find((run) => eventsOf(run, 'wipe').length > 1);
  const [first, second] = eventsOf(undone, 'wipe');
  const rise = eventsOf(undone, 'resurrection').find(({ tick }) => tick > first.tick);
  expect(rise.data.battle).toBe(true);
  expect(rise.tick - first.tick).toBeLessThan(undone.limits.wipeGraceS * undone.ticksPerSecond);
  expect(second.tick).toBeGreaterThan(rise.tick);

  const disabled = runs.find(({ verdict }) => verdict === 'disabled');
  expect(disabled.reason).toMatch(/^the dead cannot be raised: the \w+ was killed by \w/);
  expect(disabled.diagnostics.members[1].health).toBe(0);
});

/** Bundled, since the test runner's imports slow the game, and in one process to warm it up once. */
const { outputFiles } = buildSync({
  stdin: {
    contents: `export { default as game } from './games/dungeon/runback.game.ts';
      export { playInProcess } from './test/support/run-in-process.js';`,
    resolveDir: REPO,
  },
  bundle: true,
  globalName: 'bundle',
  write: false,
});
const { game, playInProcess } = new Function(`${outputFiles[0].text}; return bundle;`)();

async function verdictOf(scenario, seed, options) {
  const setup = { scenario, seed, options: game.options.parse(options) };
  return (await playInProcess(game, setup)).verdict;
}

const MODES = Object.entries(game.scenarios).flatMap(([token, { info }]) =>
  (info.heroic ? [false, true] : [false]).map((heroic) => [token, heroic]),
);
test.each(MODES)(
  '%s (heroic: %s) can be cleared, and is only lost in a fight',
  async (token, heroic) => {
    const verdicts = [];
    for (let seed = 1; seed <= 2 || (seed <= 8 && !verdicts.includes('success')); seed++) {
      verdicts.push(await verdictOf(token, seed, { heroic }));
    }
    expect(verdicts).toContain('success');
    expect(['success', 'party_wiped', 'disabled']).toEqual(expect.arrayContaining(verdicts));
  },
);

test.each([
  ['crypt', { ilvl: 'none', quality: 'epic' }, { ilvl: 5, quality: 'normal' }],
  ['crypt', { level: 30, ilvl: 25 }, { level: 12, ilvl: 25 }],
  ['reef', { level: 66, ilvl: 80 }, { level: 66, ilvl: 80, heroic: true }],
])('%s succeeds more often with %o than with %o', async (token, easier, harder) => {
  const successes = async (options) => {
    let count = 0;
    for (const seed of [1, 2, 3])
      if ((await verdictOf(token, seed, options)) === 'success') count++;
    return count;
  };
  expect(await successes(easier)).toBeGreaterThan(await successes(harder));
});
