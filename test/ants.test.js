import { expect, test } from 'vitest';
import ants from '../games/ants/runback.game.ts';
import { decode } from '../src/state/encode.ts';
import { project } from './support/project.js';
import { playInProcess } from './support/run-in-process.js';

test.each([
  ['wedge', { kind: 'stationary', task: 'Foraging/CarryingFood' }],
  ['eddy', { kind: 'circling', task: 'Foraging/SearchingFood' }],
  ['dirt', { kind: 'blocked', tileKind: 'Solid' }],
])('bug=%s is the first finding of its run, and of its plan', async (bug, finding) => {
  const { json, records } = project();
  const plan = (
    await json(`plan start --game ants bug=${bug} total=2 seed=1 concurrent=1 --motion`)
  ).json;
  expect(plan.scan.findings[0]).toMatchObject({ kind: finding.kind, runs: 2 });
  const { json: report } = await json(`analyze ${records()[0].id}`);
  expect(report.replay.result).toBe('pass');
  expect(report.findings[0]).toMatchObject(finding);

  const { id, tick, agents } = plan.scan.findings[0].example;
  const [opened] = (await json(`analyze ${id} --tick ${tick}`)).json.findings;
  expect([opened.kind, opened.agents.length]).toEqual([finding.kind, agents]);
});

test('with no bug, no ant is stuck', async () => {
  const { json: plan } = await project().json(
    'plan start --game ants total=6 seed=1 concurrent=1 --motion',
  );
  expect([plan.finished, plan.warnings]).toEqual([6, []]);
  expect(plan.scan.findings.filter(({ kind }) => kind !== 'cluster')).toEqual([]);
});

test('a saved world, loaded, goes on to the same state', async () => {
  const setup = { scenario: 'meadow', seed: 3, options: ants.options.parse({}) };
  const replay = { ticks: [], inputs: [] };
  const saves = [];
  const save = (run) => {
    saves.push({ tick: run.tick, state: decode(JSON.parse(JSON.stringify(run.state()))) });
    return run.tick + 913;
  };
  const whole = await playInProcess(ants, { setup, until: 3000, record: replay, watchers: [save] });
  expect([whole.ticks, saves.length]).toEqual([3000, 4]);
  for (const from of saves) {
    const resumed = await playInProcess(ants, { setup, until: 3000, replay, from });
    expect(resumed.stateHash).toBe(whole.stateHash);
  }
});
