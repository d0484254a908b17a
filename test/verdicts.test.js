import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { playPlan } from './support/runs.js';

const LIMITS = 'wipeGraceS=1 pauseGraceS=1.05 stallGraceS=2 noProgressS=3 overallTimeoutS=5';

// The status at tick `t`, at 10 ticks a second, and how the run must end.
const LADDER = [
  [`{ outcome: 'won' }`, 'success', 0],
  [`t === 7 ? { outcome: 'lost', reason: 'eaten' } : {}`, 'lost', 7, 'eaten'],
  [`t === 8 ? { outcome: 'draw' } : {}`, 'draw', 8],
  [`t === 9 ? { outcome: 'disabled' } : {}`, 'disabled', 9, 'the bots gave up'],
  ['{ wiped: t >= 4 }', 'party_wiped', 14],
  ['{ wiped: t >= 4 && t !== 13 }', 'party_wiped', 24],
  [`{ paused: t >= 2 && 'menu ' + t }`, 'paused_timeout', 13, 'paused for 1.05 s: menu 13'],
  [`{ stalled: 'no path' }`, 'stalled_timeout', 20, 'stalled for 2 s: no path'],
  ['{ progress: t <= 6 ? t : t % 7 }', 'no_progress', 36, 'no progress past 6 for 3 s'],
  ['{ progress: t }', 'overall_timeout', 50],
  [`{ state: 'lost in fog' }`, 'overall_timeout', 50, 'not over after 5 s, while lost in fog'],
  // Two rows match at one tick, and the first wins.
  [`{ wiped: true, outcome: t === 10 ? 'won' : undefined }`, 'success', 10],
  [`{ wiped: t >= 1, paused: 'menu' }`, 'party_wiped', 11],
  [`{ paused: t >= 9 && 'menu', stalled: 'wall' }`, 'paused_timeout', 20],
  [`{ stalled: t >= 10 && 'wall', progress: 0 }`, 'stalled_timeout', 30],
  ['{ progress: Math.min(t, 20) }', 'no_progress', 50],
  [`t === 50 ? { outcome: 'disabled' } : {}`, 'overall_timeout', 50],
  [`(world.broken = t === 3) ? { outcome: 'won' } : {}`, 'invariant_failed', 3],
  ['(world.broken = true, {})', 'invariant_failed', 0, 'invariant "whole" is false at tick 0'],
];

test('each verdict comes at its exact tick, and the first row that matches wins', async () => {
  const statuses = LADDER.map(([status]) => `(world, t) => (${status})`).join(',\n');
  const folder = project(
    game(
      `ticksPerSecond: 10,
       status: (world, t) => statuses[world.seed - 1](world, t),
       invariants: { whole: (world) => !world.broken },`,
      `const statuses = [${statuses}];`,
    ),
  );
  const { records } = await playPlan(folder, `total=${LADDER.length} ${LIMITS}`);
  expect(records.map(({ verdict, ticks, reason }) => [verdict, ticks, reason])).toEqual(
    LADDER.map(([, verdict, ticks, reason = expect.any(String)]) => [verdict, ticks, reason]),
  );
});

test('a turn counts as a second, and a limit of 0 is none', async () => {
  const folder = project(game('status: () => ({ wiped: true }),'));
  const byDefault = await folder.json('start seed=1');
  expect(byDefault).toMatchObject({ code: 1, json: { verdict: 'party_wiped', ticks: 15 } });
  const { json } = await folder.json('start seed=1 wipeGraceS=0');
  expect(json).toMatchObject({ verdict: 'overall_timeout', ticks: 3600 });
});

test('limits come from the game, the scenario, the config and the words, and the last wins', async () => {
  const folder = project({
    'runback.game.ts': game(`
      limits: { wipeGraceS: 1, pauseGraceS: 1, stallGraceS: 1, overallTimeoutS: 1 },
      scenarios: { cave: { limits: { pauseGraceS: 2, stallGraceS: 2, overallTimeoutS: 2 } } },`),
    'runback.config.ts': 'export default { limits: { stallGraceS: 3, overallTimeoutS: 3 } };',
  });
  const { json } = await folder.json('start cave seed=1 overallTimeoutS=4');
  expect(json).toMatchObject({ verdict: 'overall_timeout', ticks: 4 });
  expect(json.limits).toEqual({
    memoryMb: 2048,
    hangTimeoutS: 10,
    noProgressS: 600,
    wipeGraceS: 1,
    pauseGraceS: 2,
    stallGraceS: 3,
    overallTimeoutS: 4,
  });
});
