import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diff } from '../src/state/diff.ts';
import { decode, encode } from '../src/state/encode.ts';
import { hash } from '../src/state/hash.ts';
import { compileIgnore } from '../src/state/ignore.ts';
import { check } from './support/seeded.js';

const key = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.constantFrom('$map', '$object', '$number', '__proto__', '1'),
);
const scalar = fc.oneof(
  fc.constantFrom(null, true, false, 0, -0, 1, '1', 1n, NaN, Infinity, -Infinity, ''),
  fc.integer(),
  fc.double(),
  fc.bigInt(),
  fc.string({ unit: 'binary' }),
);
const { state } = fc.letrec((tie) => ({
  state: fc.oneof(
    { maxDepth: 4 },
    scalar,
    fc.array(tie('state'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('state')), { maxLength: 4 }).map(Object.fromEntries),
    fc.array(fc.tuple(scalar, tie('state')), { maxLength: 3 }).map((entries) => new Map(entries)),
    fc.array(scalar, { maxLength: 3 }).map((items) => new Set(items)),
    fc.oneof(
      fc.int8Array(),
      fc.uint8Array(),
      fc.uint32Array(),
      fc.float64Array(),
      fc.bigInt64Array(),
    ),
  ),
}));

/** Rebuilds a state, with each object's entries passed through `order`. Maps and Sets keep theirs. */
function rebuild(value, order, wrap = (_kind, made) => made) {
  const inner = (item) => rebuild(item, order, wrap);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map) return wrap('map', new Map([...value].map(([k, v]) => [k, inner(v)])));
  if (value instanceof Set || ArrayBuffer.isView(value)) return wrap(value.constructor.name, value);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(order(Object.entries(value)).map(([k, v]) => [k, inner(v)]));
}

/** Equality that also sees the order of a Map or Set, and takes all NaNs as one. */
function same(a, b) {
  const spell = (value) =>
    rebuild(
      value,
      (entries) => entries,
      (kind, made) => [Symbol.for(kind), ...made],
    );
  return isDeepStrictEqual(spell(a), spell(b));
}

const throughFile = (encoded) => JSON.parse(JSON.stringify(encoded));
const hashOf = (value, ignore) => hash(encode(value, compileIgnore(ignore)));

describe('the encoding', () => {
  test('round-trips through a file, with its key order', () =>
    check(
      fc.property(state, (value) => {
        const stored = throughFile(encode(value));
        expect(same(decode(stored), value)).toBe(true);
        expect(JSON.stringify(encode(decode(stored)))).toBe(JSON.stringify(stored));
        expect(hash(stored)).toBe(hashOf(value));
      }),
    ));

  test('a state that is hashed at once has the hash of its stored form', () => {
    class Unit {}
    const ignored = fc.constantFrom([], ['*.1'], ['*.*.$map']);
    return check(
      fc.property(state, state, ignored, (a, b, paths) => {
        // The last three have one first key, and the same keys in another order or other keys.
        const value = [
          a,
          Object.assign(new Unit(), { b, gone: undefined }),
          { x: 1, a, b },
          { x: 1, b, a },
          { x: 1, z: a, b },
        ];
        const atOnce = encode(value, compileIgnore(paths), { borrow: true });
        expect(hash(atOnce)).toBe(hashOf(value, paths));
      }),
    );
  });

  test('equal values hash alike whatever their key order', () =>
    check(
      fc.property(state, (value) => {
        const reversed = rebuild(value, (entries) => entries.reverse());
        expect(hashOf(reversed)).toBe(hashOf(value));
        expect(diff(encode(value), encode(reversed)).count).toBe(0);
      }),
    ));

  test('hash and diff tell exactly the unequal values apart', () =>
    check(
      fc.property(state, state, state, (shared, a, b) => {
        const [left, right] = [
          { shared, at: [a] },
          { shared, at: [b] },
        ];
        const { differences } = diff(encode(left), encode(right));
        expect(hashOf(left) === hashOf(right)).toBe(same(a, b));
        expect(differences.length === 0).toBe(same(a, b));
        for (const { path } of differences) expect(path).toMatch(/^at\.0/);
      }),
      1000,
    ));

  test('values that JSON would confuse all hash apart', () => {
    const values = [
      ...[
        0,
        -0,
        null,
        NaN,
        Infinity,
        -Infinity,
        0n,
        '0',
        false,
        '',
        [],
        {},
        [undefined],
        [null],
        [[]],
      ],
      ...[
        new Map(),
        new Set(),
        new Uint8Array(),
        new Int8Array(),
        { $map: [] },
        { $object: { $map: [] } },
      ],
      ...[['a', 'b'], ['ab'], ['ab', ''], 'a', 'a\0', 2 ** 27, -(2 ** 27), 2 ** 28, 2 ** 32],
      ...[
        new Set([1, 2]),
        new Set([2, 1]),
        new Map([
          [1, 0],
          [2, 0],
        ]),
        new Map([
          [2, 0],
          [1, 0],
        ]),
      ],
    ];
    expect(new Set(values.map((value) => hashOf(value))).size).toBe(values.length);
  });

  test('a hundred thousand neighbouring states have no hash in common', () => {
    const hashes = new Set();
    for (let x = 0; x < 400; x++) for (let y = 0; y < 250; y++) hashes.add(hash({ x, y }));
    expect(hashes.size).toBe(100_000);
  });

  test('an encoding does not change with the world that it was made from', () => {
    const world = { units: [{ hp: 3 }], grid: new Uint8Array(2) };
    const encoded = encode(world);
    world.units[0].hp = 0;
    world.grid[1] = 9;
    expect(encoded).toEqual({ units: [{ hp: 3 }], grid: { $Uint8Array: [0, 0] } });
  });

  test('a cycle is named by its path, unless that path is ignored', () => {
    const world = { units: new Map([['orc', { hp: 1, sprite: {} }]]) };
    world.units.get('orc').sprite.scene = world;
    expect(() => encode(world)).toThrow(
      expect.objectContaining({ path: ['units', 'orc', 'sprite', 'scene'] }),
    );
    expect(hashOf(world, ['units.*.sprite'])).toBe(
      hashOf({ units: new Map([['orc', { hp: 1 }]]) }),
    );
  });

  test('a wildcard and a named path at one level both apply', () => {
    const ignore = compileIgnore(['units.*.a', 'units.0.b']);
    const units = [
      { a: 1, b: 2, c: 3 },
      { a: 1, b: 2, c: 3 },
    ];
    expect(encode({ units }, ignore)).toEqual({ units: [{ c: 3 }, { b: 2, c: 3 }] });
  });

  test('the hash of a state never changes, since stored recordings hold it', () => {
    expect(hashOf({ b: [1, 2.5, 'three'], a: new Map([[1, -0]]), c: 4n })).toMatchInlineSnapshot(
      `"8d737b11b21d7b12"`,
    );
  });
});
