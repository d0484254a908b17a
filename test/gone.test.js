import { describe, expect, test } from 'vitest';
import { FindingChangeTally } from '../src/jobs/compare/finding-changes.ts';
import { checkKind, showingOf } from '../src/jobs/retry/is-gone.ts';
import { GateTally, parseGate } from '../src/jobs/summary/gates.ts';
import { mergeMotion } from '../src/motion/settings.ts';
import { game, project } from './support/project.js';

/** The walker stops for good where `stops` holds, and the game is won at tick 40. */
const walker = (stops, more = '') =>
  game(`status: ({ count }) => (count >= 40 ? { outcome: 'won' } : {}),
  agents: ({ seed, count }) => [{ id: 1, x: ${stops} ? 0 : count, y: 0, task: 'Carrying' }], ${more}`);

test('a finding is gated, retried and compared', async () => {
  const p = project(walker('seed > 2'));
  const gated = await p.run('plan start total=4 seed=1 concurrent=1 --require stationary<=0');
  expect(gated.code).toBe(1);
  expect(gated.stdout).toContain('actual 0.5: in 2 of 4 runs');
  expect(gated.stdout).toContain(`runback retry ${p.plans().at(-1).id} --finding stationary`);
  const scan = async (flags) =>
    (await p.json(`plan start total=4 seed=1 concurrent=1 ${flags}`)).json;
  const old = await scan('--window 10');

  p.write(walker('seed > 3'));
  const retried = await p.json(`retry ${old.id} concurrent=1 --finding stationary`);
  expect(retried).toMatchObject({ code: 1, json: { fixed: 1, aim: { stillThere: 1 } } });
  expect(retried.json.runs).toMatchObject([
    { seed: 3, status: 'gone' },
    { seed: 4, status: 'still_there', tick: 10 },
  ]);
  const now = await scan('--window 10 --require blocked<=0 --require circling<=0');
  expect(now.gates).toMatchObject([
    { actual: null, passed: false, of: 'finding' },
    { actual: 0, passed: true },
  ]);
  const compared = await p.run(`compare --plans ${old.id} ${now.id}`);
  expect(compared.stdout).toMatch(
    /stationary +Carrying +2 runs → 1 +runback analyze .* --window 10/,
  );
  const unlike = await p.run(`compare --plans ${p.plans()[0].id} ${now.id}`);
  expect(unlike.stdout).toContain('different thresholds (--window 30 in A, 10 in B)');

  p.write(walker('false'));
  const one = await p.run(`retry ${retried.json.runs[1].id} --finding stationary`);
  expect([one.code, one.stdout]).toEqual([0, expect.stringContaining('stationary is gone from 1')]);
});

test('a symptom is gated and retried, and one that is only allowed is not gone', async () => {
  const hurt = (value, more = '') =>
    game(
      `tick(world) { if (++world.count === 5 && world.seed === 2) world.hp = ${value}; }, ${more}`,
    );
  const p = project(hurt('NaN'));
  const { json: plan } = await p.json('plan start total=2 seed=1 concurrent=1 --require nan<=0');
  expect(plan.gates).toEqual([{ expression: 'nan<=0', actual: 0.5, passed: false, of: 'symptom' }]);
  const retry = async (source) => {
    p.write(source);
    const { code, json } = await p.json(`retry ${plan.id} --symptom nan`);
    return [code, ...json.runs.map(({ seed, status, why }) => `${seed} ${why ?? status}`)];
  };
  expect(await retry(hurt('NaN'))).toEqual([1, '2 still_there']);
  expect(await retry(hurt('NaN', "allow: ['nan:hp'],"))).toEqual([1, '2 allowed']);
  expect(await retry(hurt('0'))).toEqual([0, '2 gone']);
  expect(await p.run(`retry ${plan.id} --finding circling`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Play the plan with --motion'),
  });
  expect(await p.run('plan start total=1 --require circling<=0')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no `agents` hook'),
  });
});

const scanOf = (findings = [], more = {}) => ({ findings, skipped: [], ...more });
const run = (more) => ({ verdict: 'success', ticks: 100, metrics: {}, scan: scanOf(), ...more });
const circle = (task) => ({ kind: 'circling', task, tick: 60, agents: [1] });

test.each([
  ['success', { ticks: 60 }, 'gone'],
  ['success', { ticks: 59 }, 'ended_sooner'],
  ['no_progress', { ticks: 59 }, 'gone'],
  ['no_progress', { ticks: 59, verdict: 'lost' }, 'ended_sooner'],
  ['success', { verdict: 'crashed' }, 'fault'],
  ['success', { scan: scanOf([], { error: 'x' }) }, 'scan_failed'],
  ['no_progress', { scan: scanOf([], { skipped: ['circling'] }) }, 'not_looked_for'],
  ['success', { verdict: 'crashed', scan: scanOf([circle('other')]) }, 'still_there'],
])('after %s, a retry with %j is %s', (verdict, now, expected) => {
  const aim = { of: 'finding', kind: 'circling' };
  const before = showingOf(run({ verdict, scan: scanOf([circle('a')]) }), aim);
  const { status, why } = checkKind(before, run(now), aim, []);
  expect(why ?? status).toBe(expected);
});

describe('a gate on a kind', () => {
  const judge = (expression, runs) => {
    const tally = new GateTally([{ expression }], true);
    for (const it of runs) tally.add(it);
    return tally.judge({ state: 'completed', finished: runs.length, metrics: runs[0].metrics })[0];
  };

  test('does not pass while any run was not looked at', () => {
    expect(judge('nan<=0', [run({ symptoms: [] })]).passed).toBe(true);
    const missed = { actual: 0, passed: false, runs: 1 };
    expect(judge('nan<=0', [run({ symptoms: [] }), run()])).toMatchObject(missed);
    for (const scan of [undefined, { findings: [] }, scanOf([], { error: 'x' })])
      expect(judge('circling<=0', [run(), run({ scan })])).toMatchObject(missed);
  });

  test("gives way to the game's metric of that name, unless it has a prefix", () => {
    const runs = [run({ symptoms: [], metrics: { growth: { last: 7 } } })];
    expect(judge('growth>=5', runs)).toEqual({ expression: 'growth>=5', actual: 7, passed: true });
    expect(judge('growth<=0', runs)).toMatchObject({ actual: 7, passed: false });
    expect(judge('symptom:growth<=0', runs)).toMatchObject({ actual: 0, passed: true });
    expect(() => parseGate('symptom:growth<=5')).toThrow('a share of the runs');
  });
});

test("a comparison counts a task that is past a side's own list, and never a side with no scan", () => {
  const scan = { settings: mergeMotion() };
  const tally = new FindingChangeTally([{ scan }, { scan }]);
  const common = Array.from({ length: 25 }, (_, at) => circle(`task ${at}`));
  for (const found of [common, [...common, circle('rare')]])
    tally.add(0, run({ scan: scanOf(found) }));
  for (let at = 0; at < 3; at++)
    tally.add(1, run({ scan: scanOf([circle('rare')], { skipped: ['jam'] }) }));
  const { groups, unchecked } = tally.summarize();
  expect(groups[0]).toMatchObject({ task: 'rare', a: 1, b: 3 });
  expect(unchecked).toEqual({ a: {}, b: { jam: 3 } });
  expect(new FindingChangeTally([{ scan }, {}]).summarize().incomparable).toBe('only_a_scanned');
});
