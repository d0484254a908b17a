import { statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkEncoded } from '../src/state/check-encoded.ts';
import { diff } from '../src/state/diff.ts';
import { decode, encode } from '../src/state/encode.ts';
import { hash } from '../src/state/hash.ts';
import { compileIgnore } from '../src/state/ignore.ts';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

const LONG = { minLength: 64, maxLength: 90 };
const typedArray = fc.oneof(
  ...['int8', 'uint8', 'uint8Clamped', 'int16', 'uint16', 'int32', 'uint32', 'float32', 'float64']
    .concat('bigInt64', 'bigUint64')
    .map((kind) => fc[`${kind}Array`](LONG)),
);

/** Uses up the items that a state may hold as lists, so that the array after it is packed. */
const filler = new Uint8Array(1 << 16);
const packed = (array, ignore) => encode({ filler, array }, ignore).array;

test('a typed array has one hash, as a list, as bytes, and where it lies', () =>
  check(
    fc.property(
      typedArray,
      fc.constantFrom([], ['array.3'], ['array.*'], ['*.sprite'], ['array.03']),
      (whole, paths) => {
        const ignore = compileIgnore(paths);
        const array = whole.length > 64 ? whole.subarray(1) : whole;
        const listed = encode({ array }, ignore);
        expect(Object.values(listed.array)[0]).toBeInstanceOf(Array);
        expect(hash(encode({ array }, ignore, { borrow: true }))).toBe(hash(listed));
        expect(hash({ array: packed(array, ignore) })).toBe(hash(listed));
      },
    ),
  ));

test('bytes come back as they were, and differ from a list item by item', () =>
  check(
    fc.property(typedArray, typedArray, (a, b) => {
      const stored = JSON.parse(JSON.stringify(packed(a)));
      expect(Object.values(stored)[0]).toHaveProperty('$base64');
      checkEncoded(stored);
      expect(encode(decode(stored))).toEqual(encode(a));
      expect(diff(stored, encode(a)).count).toBe(0);
      if (a.constructor !== b.constructor) return;
      expect(diff(stored, packed(b))).toEqual(diff(encode(a), encode(b)));
    }),
    300,
  ));

test('hashing borrows a large array, and bytes that are no whole items are refused', () => {
  const grid = new Float32Array(1000);
  expect(encode([grid], undefined, { borrow: true })[0].$Float32Array).toBe(grid);
  for (const $base64 of ['AAAA', 'AAAAA', 'AA!AAA=='])
    expect(() => checkEncoded({ $Float32Array: { $base64 } })).toThrow('a malformed $Float32Array');
});

test('a world of 24 MB is played in 60 MB, stored in proportion, and diffed to the item', async () => {
  const voxels = (value) =>
    game(`create: () => ({ count: 8, grid: new Uint8Array(24 << 20).fill(200) }),
      tick(world) { world.grid[12_345_678] = ${value}; world.count++; }`);
  const p = project(voxels(1));
  expect((await p.json('start seed=1 memoryMb=60')).json.verdict).toBe('success');
  expect((await p.run('snapshot last --out s.json')).code).toBe(0);
  expect(statSync(p.path('s.json')).size).toBeLessThan(33 << 20);
  expect((await p.json('analyze s.json')).json.replay.result).toBe('pass');
  p.write(voxels(2));
  expect((await p.json('replay last --current')).json.replay).toMatchObject({
    tick: 1,
    differences: [{ path: 'grid.12345678', expected: 1, actual: 2 }],
  });
});
