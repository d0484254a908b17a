import { expect, test } from 'vitest';
import { createRandom } from '../src/index.ts';
import { Traps } from '../src/runtimes/node/trace/traps.ts';
import { encode } from '../src/state/encode.ts';

const create = () => ({
  list: [{ n: 1 }, { n: 2 }, { n: 3 }],
  map: new Map([[1, { n: 1 }]]),
  set: new Set([1]),
  bag: { k0: 0 },
  bytes: new Uint8Array(3),
});

const WRITES = [
  (world, n) => world.list.push({ n }),
  (world) => world.list.pop(),
  (world) => world.list.shift(),
  (world, n) => world.list.splice(1, n % 2, { n }, { n: -n }),
  (world) => world.list.sort((a, b) => a.n - b.n),
  (world, n) => world.list[0] && Object.assign(world.list[0], { n }),
  (world, n) => Object.assign(world, { list: world.list.filter((it) => it.n !== n) }),
  (world, n) => world.map.set(n, { n }),
  (world, n) => world.map.delete(n),
  (world, n) => world.set.add(n),
  (world) => world.set.clear(),
  (world, n) => Object.assign(world.bag, { [`k${n}`]: n + 1 }),
  (world, n) => Object.assign(world.bytes, { [n % 3]: n }),
  (world, n) => world.bytes.fill(n),
];

test('traps change no play, and their writes can be taken back and made again', () => {
  const textOf = (world) => JSON.stringify(encode(world));
  for (let seed = 1; seed <= 300; seed++) {
    const random = createRandom(seed);
    const [plain, trapped] = [create(), create()];
    const traps = new Traps();
    traps.cover([trapped]);
    traps.coverTypedArray(trapped.bytes);
    traps.coverNewKeys(trapped.bag);
    for (let step = 0; step < 12; step++) {
      const [write, n] = [random.pick(WRITES), random.int(0, 5)];
      for (const world of [plain, trapped]) write(world, n);
    }
    traps.remove();
    expect(trapped).toStrictEqual(plain);
    for (const { swap } of traps.writes.toReversed()) swap();
    expect(textOf(trapped), `seed ${seed}`).toBe(textOf(create()));
    for (const { swap } of traps.writes) swap();
    expect(textOf(trapped), `seed ${seed}`).toBe(textOf(plain));
  }
});
