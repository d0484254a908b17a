import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { parseGate } from '../src/jobs/summary/gates.ts';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

/** Seeds 1 to 4: the last is lost, and workers peak at ten times the seed and end on the seed. */
const COLONY = game(`
  status: ({ count, seed }) => (count < 10 ? {} : { outcome: seed === 4 ? 'lost' : 'won' }),
  metrics: ({ count, seed }) => ({
    workers: count === 5 ? seed * 10 : seed,
    queenAlive: seed !== 4,
    'food.max': 0.1,
    flooded: seed === 2 && count >= 7,
    never: 0,
    late: seed === 30 ? 1 : undefined,
  }),`);

const requiring = (words, ...gates) => [
  ...`plan start seed=1 ${words}`.split(' '),
  ...gates.flatMap((gate) => ['--require', gate]),
];

describe('plan start --require', () => {
  it('stores and prints each gate with its value, and exits 1 on a miss', async () => {
    const folder = project(COLONY);
    const gates = [
      { expression: 'rate >= 75%', actual: 0.75, passed: true },
      { expression: 'rate>0.75', actual: 0.75, passed: false },
      { expression: 'no_progress<=0', actual: 0, passed: true },
      { expression: 'lost<0.25', actual: 0.25, passed: false },
      { expression: 'queenAlive>=0.9', actual: 0.75, passed: false },
      { expression: 'workers==2.5', actual: 2.5, passed: true },
      { expression: 'workers.max>=20', actual: 25, passed: true },
      { expression: 'workers.min!=2.5', actual: 2.5, passed: false },
      { expression: 'food.max.last==0.1', actual: 0.1, passed: true },
      { expression: 'flooded.firstTick<=7', actual: 7, passed: true, runs: 1 },
      { expression: 'never.firstTick!=1', actual: null, passed: false },
    ];
    const { stdout, code } = await folder.run(
      requiring('total=4', ...gates.map(({ expression }) => expression)),
    );
    expect(code).toBe(1);
    expect(folder.plans().at(-1).gates).toEqual(gates);
    expect(stdout).toMatch(/passed +rate >= 75% +actual 75%/);
    expect(stdout).toMatch(/missed +queenAlive>=0.9 +actual 0.75/);
    expect(stdout).toContain('actual 7, from 1 of 4 runs');
  });

  it('passes with no float dust, and with a metric that only the last run reports', async () => {
    const folder = project(COLONY);
    expect((await folder.run(requiring('total=3', 'food.max<=0.1'))).code).toBe(0);
    const { code, stderr } = await folder.run(requiring('total=30 concurrent=1', 'late==1'));
    expect(code, stderr).toBe(0);
  });

  it('refuses a metric that no run reported, warns of it early, and keeps the records', async () => {
    const folder = project(COLONY);
    const args = requiring('total=200 concurrent=1', 'wrokers.max>=0');
    await expectRefused(folder, args, 2, 'Did you mean "workers.max"?', 'gate_unseen');
    expect(folder.records()).toHaveLength(200);
    expect(folder.plans().at(-1).gates).toMatchObject([{ actual: null, passed: false }]);
  });

  it('refuses before any run what it can', async () => {
    const folder = project(game());
    await expectRefused(folder, requiring('total=4', 'rate'), 2, '--require "rate>=0.8"');
    await expectRefused(folder, requiring('total=4', 'no_progres<=0'), 2, '"no_progress"?');
    expect(folder.plans()).toEqual([]);
  });

  it('never passes an interrupted plan', async () => {
    const folder = project(game());
    const { child, done } = folder.launch(requiring('total=10000000 concurrent=1', 'rate>=0.5'));
    await vi.waitFor(() => expect(folder.records()).not.toEqual([]), 30_000);
    child.kill('SIGINT');
    const { code, stdout } = await done;
    expect(code).toBe(130);
    expect(stdout).toContain('Only a completed plan passes a gate.');
    expect(folder.plans().at(-1).gates).toMatchObject([{ actual: 1, passed: false }]);
  });
});

describe('a gate', () => {
  it.each([
    ['rate=0.8', 'is not one of'],
    ['rate=>0.8', 'is not one of'],
    ['rate>=', 'one number'],
    ['>=1', 'one name'],
    ['0.2<rate<0.8', 'one comparison'],
    ['no_progress<=5', '"no_progress<=5%"'],
  ])('refuses %s', (expression, text) => expect(() => parseGate(expression)).toThrow(text));

  it('reads a percentage as exactly that share of the runs', () => {
    check(
      fc.property(fc.integer({ min: 0, max: 1000 }), (wins) => {
        const { holds } = parseGate(`rate == ${wins / 10}%`);
        expect([holds(wins / 1000), holds((wins + 1) / 1000)]).toEqual([true, false]);
      }),
    );
  });
});
