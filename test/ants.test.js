import { expect, test } from 'vitest';
import ants from '../games/ants/runback.game.ts';
import { sortFindings } from '../src/motion/finding.ts';
import { mergeMotion } from '../src/motion/settings.ts';
import { appendInputs } from '../src/play/input-log.ts';
import { findings } from '../src/play/observers/findings.ts';
import { project } from './support/project.js';
import { playInProcess } from './support/run-in-process.js';

test.each([
  ['wedge', { kind: 'stationary', task: 'Foraging/CarryingFood' }],
  ['eddy', { kind: 'circling', task: 'Foraging/SearchingFood' }],
  ['dirt', { kind: 'blocked', tileKind: 'Solid' }],
])('bug=%s is the first finding at the end of its run', async (bug, finding) => {
  const settings = mergeMotion();
  for (const seed of [1, 2, 3]) {
    const observer = findings({ settings, tick: Infinity, motionFrom: 0, standing: true });
    const setup = { scenario: 'meadow', seed, options: ants.options.parse({ bug }) };
    await playInProcess(ants, { ...setup, limits: ants.limits, observers: [observer] });
    const { standing, motion } = observer.result();
    const found = [...standing.findings, ...motion.findings];
    expect(sortFindings(found)[0]).toMatchObject(finding);
  }
});

test('with no bug, no ant is stuck', async () => {
  const { json: plan } = await project().json(
    'plan start --game ants total=6 seed=1 concurrent=1 --motion',
  );
  expect([plan.finished, plan.warnings]).toEqual([6, []]);
  expect(plan.scan.findings.filter(({ kind }) => kind !== 'cluster')).toEqual([]);
});

test.each([
  ['bug=none base.bug=eddy', 'better', 0],
  ['bug=eddy base.bug=none', 'worse', 1],
])('compare %s --by circling is %s', async (words, verdict, code) => {
  const compared = await project().json(
    `compare --game ants ${words} ticks=1500 seed=1 total=8 concurrent=1 --by circling`,
  );
  expect(compared).toMatchObject({ code, json: { verdict, regressions: [] } });
});

test('a saved world, loaded, goes on to the same state', async () => {
  const setup = { scenario: 'meadow', seed: 3, options: ants.options.parse({}) };
  const stop = { atTick: 3000 };
  const inputs = { ticks: [], inputs: [] };
  const saves = [];
  const save = (run) => {
    saves.push({ tick: run.tick, state: JSON.parse(JSON.stringify(run.state())) });
    return run.tick + 913;
  };
  const observer = { onTick: save, onInputs: (tick, given) => appendInputs(inputs, tick, given) };
  const whole = await playInProcess(ants, { ...setup, stop, observers: [observer] });
  expect([whole.ticks, saves.length]).toEqual([3000, 4]);
  for (const from of saves) {
    const resumed = await playInProcess(ants, { ...setup, stop, inputs, from });
    expect(resumed.stateHash).toBe(whole.stateHash);
  }
});
