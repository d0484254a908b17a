// A client that is not ours, as the conformance suite and a run see it.
import { expect, test } from 'vitest';
import { doctor } from '../dist/node.js';
import { fixture, linkedProject } from './support/linked.js';

const withClient = (flaw) =>
  linkedProject(`[${JSON.stringify(process.execPath)}, 'client.mjs', ${flaw}]`, {
    'client.mjs': fixture('client.mjs'),
  });

test.each([
  'values',
  'prints',
  'random',
  'unknown_order',
  'answers',
  'order_length',
  'logged_inputs',
  'announce',
  'restart',
])(
  'the doctor catches a client that breaks the rule of %s, and passes the checks before it',
  async (flaw) => {
    const { client, faults } = await doctor({
      cwd: withClient(`'${flaw}'`).dir,
      seed: 1,
      total: 1,
    });
    expect(client.filter(({ status }) => status === 'failed')).toMatchObject([{ check: flaw }]);
    expect(faults).toMatchObject([{ kind: 'broken_client' }]);
  },
);

test('a sound client plays, and a broken answer or result is one fault that shows it', async () => {
  const p = withClient('options.fault');
  const start = async (flaw) => (await p.json(`start seed=1 fault=${flaw}`)).json;
  // Only a read in the middle of an order sees this NaN.
  expect(await start('nan')).toMatchObject({
    verdict: 'success',
    symptoms: [{ kind: 'nan', tick: 192, path: 'total' }],
  });
  expect((await start('garbled')).reason).toBe(
    'at tick 0 in tick(): the program gave a broken answer to "play": what follows @runback is not JSON on one line. The line: @runback {"tick":',
  );
  expect((await start('status')).reason).toBe(
    'at tick 9: status() returned "far" at progress, which must be a finite number',
  );
});

test('an unknown version, and a program that never links, stop the command', async () => {
  const newer = await withClient("'version'").run('plan start total=50');
  expect(newer.code).toBe(3);
  expect(newer.stderr).toMatch(
    /version 2, and this Runback speaks version 1.* The line: @runback {"protocol":2,/,
  );
  const broken = linkedProject(
    `[${JSON.stringify(process.execPath)}, '-e', 'throw new Error("typo")']`,
  );
  const { code, stderr } = await broken.run('start');
  expect(code).toBe(3);
  expect(stderr).toContain('exited with code 1 before it linked (Error: typo)');
});
