import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromHookResult } from '../src/formats/parse-snapshot.ts';
import { createRecorder } from '../src/index.ts';
import { readSnapshot } from '../src/replay/read-snapshot.ts';
import { decode, encode } from '../src/state/encode.ts';
import { project } from './support/project.js';
import { check } from './support/seeded.js';

const NO_HOOK = { game: { hooks: [] } };
const GAMES = {
  seed: 7,
  tick: 3,
  inputLog: [{ issuedAtTick: 1, type: 'dig' }],
  snapshot: { n: 3 },
};
const OURS = {
  ...GAMES,
  schema: 1,
  inputLog: [{ issuedAtTick: 1, input: 'dig' }],
  checkpoints: [],
};
const PLAIN = { name: 'plain', save: (world) => world };

/** "RAW:text" stands in the file as that text, unquoted. */
const text = (base, changes) =>
  JSON.stringify({ ...base, ...changes }).replace(/"RAW:(.*?)"/g, '$1');
const games = (changes) => text(GAMES, changes);
const ours = (changes) => text(OURS, changes);
const nested = (depth) => `RAW:${'['.repeat(depth)}${']'.repeat(depth)}`;

function read(content, name = 'a.json', folder = project()) {
  folder.write({ [name]: content });
  return readSnapshot(folder.path(name), async () => NO_HOOK);
}

async function expectInvalid(reading, part) {
  const error = await reading.catch((thrown) => thrown);
  expect(error).toMatchObject({ kind: 'file', message: expect.stringContaining(part) });
  expect(error.message).toMatch(/^Invalid snapshot: [^\p{Cc}]{1,400}$/u);
}

test("a game's own file gives whole entries in tick order, and an encoded state", async () => {
  const inputLog = [9, 1, 0, 1].map((issuedAtTick, n) => ({ issuedAtTick, n }));
  expect(await read(games({ inputLog, snapshot: { odd: { $map: 1 } } }))).toMatchObject({
    writer: 'game',
    log: { ticks: [0, 1, 1, 9], inputs: [2, 1, 3, 0].map((n) => inputLog[n]) },
    state: { odd: { $object: { $map: 1 } } },
  });
});

test.each([0, -5, 14_232_869_392])('the seed may be %d', async (seed) => {
  expect((await read(games({ seed }))).seed).toBe(seed);
});

test('gzip, a byte-order mark, CRLF and indentation read as the clean file does', async () => {
  const file = { ...OURS, snapshot: { text: `é\\"${'['.repeat(3000)}` } };
  const saved = `\uFEFF${JSON.stringify(file, null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`;
  const clean = { ...(await read(JSON.stringify(file))), file: expect.any(String) };
  expect(clean.state).toEqual(file.snapshot);
  expect(await read(saved)).toEqual(clean);
  expect(await read(gzipSync(saved), 'a.JSON.GZ')).toEqual(clean);
});

test.each([
  ['is empty', ' \r\n'],
  ['is malformed JSON', '{"seed":\n\u001b[2J'],
  ['the file is an array', '[]'],
  ['the file is null', 'null'],
  ['missing the keys "tick", "snapshot"', games({ tick: undefined, snapshot: undefined })],
  ['seed is "7"', games({ seed: '7' })],
  ['seed is 1.5', games({ seed: 1.5 })],
  ['seed is Infinity', games({ seed: 'RAW:1e999' })],
  ['tick is Infinity', games({ tick: 'RAW:1e999' })],
  ['tick is -1', games({ tick: -1 })],
  ['tick is 100000001, but must be an integer from 0 to the limit', games({ tick: 1e8 + 1 })],
  ['inputLog is an object', games({ inputLog: {} })],
  ['inputLog[1] is null', games({ inputLog: [{ issuedAtTick: 0 }, null] })],
  ['inputLog[0].issuedAtTick is missing', games({ inputLog: [{}] })],
  ['inputLog[0].issuedAtTick is -3', games({ inputLog: [{ issuedAtTick: -3 }] })],
  ['inputLog[0] has Infinity at x', games({ inputLog: [{ issuedAtTick: 0, x: 'RAW:1e999' }] })],
  ['inputLog[0] has no "input"', ours({ inputLog: [{ issuedAtTick: 0 }] })],
  ['inputLog[0] has nesting', ours({ inputLog: [{ issuedAtTick: 0, input: nested(600) }] })],
  ['snapshot has nesting over 500', games({ snapshot: nested(501) })],
  ['snapshot has nesting over 500', ours({ snapshot: nested(501) })],
  ['a.json has nesting over 500', '['.repeat(1e6)],
  ['schema 3, and this Runback reads up to 2. Upgrade', '{"schema":3}'],
  ['schema is "one"', ours({ schema: 'one' })],
  ['options is an array', ours({ options: [] })],
  ['scenario is 4', ours({ scenario: 4 })],
  ['build is "../up"', ours({ build: '../up' })],
  ['fault.tick is missing', ours({ fault: { hook: 'tick' } })],
  ['checkpoints[0].hash is missing', ours({ checkpoints: [{ tick: 0 }] })],
  ['checkpoints[1].tick is 1', ours({ checkpoints: [2, 1].map((tick) => ({ tick, hash: '' })) })],
  ...Object.entries({
    $map: [[1]],
    $set: 'ab',
    $bigint: '1.5',
    $number: 'many',
    $undefined: 0,
    $object: null,
    $Uint8Array: 4e9,
    $Float32Array: ['1'],
    $BigInt64Array: [1],
  }).map(([tag, body]) => [`a malformed ${tag} (`, ours({ snapshot: { a: [{ [tag]: body }] } })]),
])('refuses with: %s', (part, content) => expectInvalid(read(content), part));

test('refuses what cannot be read or unzipped, or is too large', async () => {
  const folder = project({ 'big.json': '' });
  const open = (name) => readSnapshot(folder.path(name), async () => NO_HOOK);
  await expectInvalid(open('none.json'), 'there is no such file');
  await expectInvalid(open('.'), 'it is a directory');
  await expectInvalid(read('', 'a.gz'), 'is empty');
  await expectInvalid(read(gzipSync(games()).subarray(0, 30), 'a.gz'), 'unexpected end of file');
  truncateSync(folder.path('big.json'), 257 * 2 ** 20);
  await expectInvalid(open('big.json'), 'is over the size limit of 256 MB');
  const members = Array(257).fill(gzipSync(Buffer.alloc(2 ** 20, ' ')));
  await expectInvalid(read(Buffer.concat(members), 'a.gz'), 'unzips to over the size limit');
});

test.each([
  ['the result of readSnapshot() is missing', undefined],
  ['readSnapshot().seed is NaN', { seed: Number.NaN }],
  ['readSnapshot().inputs[0].tick is 0.5', { inputs: [{ tick: 0.5, input: 1 }] }],
  ['readSnapshot().state has a function at go', { state: { go() {} } }],
])("a hook's result is refused with: %s", (part, changes) => {
  const result = changes && { seed: 1, tick: 0, inputs: [], state: {}, ...changes };
  expect(() => fromHookResult(result)).toThrow(`Invalid snapshot: ${part}`);
});

test('the deepest state that can be written can be read', async () => {
  let world = 1;
  for (let depth = 0; depth < 500; depth++) world = new Map([['in', world]]);
  const { state } = await read(createRecorder(PLAIN, { seed: 1 }).snapshot(world));
  expect(JSON.stringify(state)).toBe(JSON.stringify(encode(world)));
});

test('what the recorder writes reads back the same', () => {
  const folder = project();
  const key = fc.oneof(fc.string(), fc.constantFrom('$map', '$object', '$number'));
  const states = fc.anything({
    key,
    withMap: true,
    withSet: true,
    withBigInt: true,
    withTypedArray: true,
  });
  const scripts = fc.array(
    fc.array(
      fc.json().map((json) => JSON.parse(json)),
      { maxLength: 3 },
    ),
  );
  return check(
    fc.asyncProperty(fc.maxSafeInteger(), scripts, states, async (seed, script, held) => {
      const world = [held];
      const recorder = createRecorder(PLAIN, { seed, options: { level: 2 } });
      for (const inputs of script) recorder.record(world, inputs);
      const capture = await read(recorder.snapshot(world), 'a.json', folder);
      expect(capture).toMatchObject({
        writer: 'runback',
        seed,
        tick: script.length,
        options: { level: 2 },
      });
      expect(capture.log).toEqual({
        ticks: script.flatMap((inputs, tick) => inputs.map(() => tick)),
        inputs: JSON.parse(JSON.stringify(script.flat())),
      });
      expect(decode(capture.state)).toEqual(world);
    }),
    60,
  );
});

test('the recorder refuses a seed that no file can hold, and outlives a hash that throws', () => {
  expect(() => createRecorder(PLAIN, { seed: 0.25 })).toThrow('got the seed 0.25');
  const recorder = createRecorder({ ...PLAIN, fingerprint: (world) => world.no.such }, { seed: 1 });
  recorder.record({}, ['go']);
  expect(JSON.parse(recorder.snapshot({}))).toMatchObject({ tick: 1, checkpoints: [] });
});
