import { expect, test } from 'vitest';
import { dungeonProject, eventsOf } from './support/dungeon.js';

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

test.each([
  'mines',
  'crypt',
  'abbey-library',
  'abbey-chapel',
  'foundry',
  'reef',
  'reef heroic',
  'spire',
  'spire heroic',
])('%s can be cleared, and its other runs end in a fair defeat', async (words) => {
  const { verdicts } = await dungeonProject().plan(words, 5);
  expect(verdicts.success).toBeGreaterThan(0);
  expect(['success', 'party_wiped', 'disabled']).toEqual(
    expect.arrayContaining(Object.keys(verdicts)),
  );
});

test.each([
  ['crypt ilvl=none quality=epic', 'crypt ilvl=5 quality=normal'],
  ['crypt level=30 ilvl=25', 'crypt level=12 ilvl=25'],
  ['reef level=66 ilvl=80', 'reef heroic level=66 ilvl=80'],
])('%s succeeds more often than %s', async (easier, harder) => {
  const { plan } = dungeonProject();
  expect((await plan(easier, 4)).successes).toBeGreaterThan((await plan(harder, 4)).successes);
});
