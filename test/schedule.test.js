// The scheduler is tested in process, on fake workers that yield to the event loop and never sleep.
import { setImmediate as yieldOnce } from 'node:timers/promises';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { Interrupted } from '../src/errors.ts';
import { chooseSeeds, seedOrder } from '../src/game/sample.ts';
import { playChecked } from '../src/schedule/isolation-check.ts';
import { LocalPool } from '../src/schedule/local-pool.ts';
import { nextBatchSize } from '../src/schedule/pool-work.ts';
import { SeedQueue } from '../src/schedule/seed-queue.ts';
import { check } from './support/seeded.js';

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const seedsOf = (runs) => runs.map(({ record }) => record.seed);
const firstSeeds = (total) => new SeedQueue(seedOrder({ seed: 1 }), total);

/** `game` gets a run's seed and how many runs have used the modules, and overrides its record. */
function fakeWorker(game = () => {}, signal = undefined) {
  let used = 0;
  return {
    game: { isolate: false },
    calls: [],
    get stopped() {
      return signal?.aborted ?? false;
    },
    async play({ isolate, plan }, keys) {
      this.calls.push({
        isolate,
        isCheck: keys[0]?.id === 'check',
        seeds: keys.map((it) => it.seed),
      });
      const played = [];
      for (const { id, seed } of keys) {
        if (this.stopped) break;
        if (isolate) used = 0;
        await yieldOnce();
        const own = await game({ id, seed, used });
        const verdict = this.stopped ? 'aborted' : 'success';
        const record = {
          id,
          seed,
          planId: plan?.id ?? null,
          verdict,
          stateHash: `${seed}`,
          ...own,
        };
        played.push({ record, notes: { fresh: used++ === 0 }, observed: {} });
      }
      return played;
    },
  };
}

function fakePool(game) {
  const stop = new AbortController();
  const seen = { workers: [], finished: [], aborted: [], warnings: [] };
  const startWorker = async () => {
    const worker = fakeWorker(game, stop.signal);
    seen.workers.push(worker);
    return worker;
  };
  const host = { signal: stop.signal, startWorker };
  const pool = new LocalPool(host);
  const play = (seeds, workers, { isolate = true, ...rest } = {}) =>
    pool.play({
      request: () => ({ isolate: isolate || seen.warnings.length > 0 }),
      seeds,
      workers,
      onRuns: (runs) => seen.finished.push(...runs),
      onAborted: (runs) => seen.aborted.push(...runs),
      onWarning: ({ code }) => seen.warnings.push(code),
      ...rest,
    });
  const calls = () => seen.workers.flatMap((worker) => worker.calls);
  return { ...seen, host, play, calls, stop: () => stop.abort() };
}

async function yieldTimes(count) {
  for (let left = count; left > 0; left--) await yieldOnce();
}

describe('a local pool', () => {
  test('plays every missing seed once and rightly, at any concurrency and in any order of finishing', () =>
    check(
      fc.asyncProperty(
        fc.record({
          total: fc.integer({ min: 1, max: 80 }),
          workers: fc.integer({ min: 1, max: 9 }),
          sample: fc.integer({ min: 1, max: 1000 }),
          done: fc.uniqueArray(fc.nat(90), { maxLength: 20 }),
          delays: fc.array(fc.nat(4), { minLength: 1 }),
          isolate: fc.boolean(),
          leaks: fc.boolean(),
        }),
        async ({ total, workers, sample, done, delays, isolate, leaks }) => {
          const order = seedOrder(chooseSeeds({ sample }, total));
          const pool = fakePool(async ({ seed, used }) => {
            await yieldTimes(delays[seed % delays.length]);
            return leaks && used > 0 ? { stateHash: 'leaked' } : {};
          });
          await pool.play(new SeedQueue(order, total, done.map(order.seedAt)), workers, {
            isolate,
          });
          const missing = range(0, total - 1).filter((position) => !done.includes(position));
          expect(sorted(seedsOf(pool.finished))).toEqual(sorted(missing.map(order.seedAt)));
          expect(pool.finished.filter(({ record }) => record.stateHash === 'leaked')).toEqual([]);
          if (!leaks) expect(pool.warnings).toEqual([]);
        },
      ),
      100,
    ));

  test('keeps its workers for the next plan, and starts only those that it lacks', async () => {
    const pool = fakePool();
    for (const workers of [2, 1, 3]) await pool.play(firstSeeds(6), workers);
    expect([pool.workers.length, pool.finished.length]).toEqual([3, 18]);
  });

  test('shares a limit with another pool, and both use all of it', async () => {
    const playing = { now: 0, most: 0 };
    const game = async () => {
      playing.most = Math.max(playing.most, ++playing.now);
      await yieldOnce();
      playing.now--;
    };
    const limit = pLimit(3);
    const pools = [fakePool(game), fakePool(game)];
    await Promise.all(pools.map((pool) => pool.play(firstSeeds(30), 2, { limit })));
    expect(playing.most).toBe(3);
    for (const pool of pools) expect(sorted(seedsOf(pool.finished))).toEqual(range(1, 30));
  });

  test('starts with a batch of one, and leaves half of the seeds after each batch', async () => {
    const pool = fakePool();
    await pool.play(firstSeeds(100), 1);
    const batches = pool.calls().filter(({ isCheck }) => !isCheck);
    expect(batches[0].seeds).toEqual([1]);
    for (const { seeds } of batches)
      expect(seeds.length).toBeLessThanOrEqual(Math.ceil((101 - seeds[0]) / 2));
  });

  test('keeps the finished runs at a stop, and starts no more', async () => {
    const pool = fakePool(({ seed }) => (seed === 7 ? pool.stop() : undefined));
    await pool.play(firstSeeds(100), 1);
    expect([seedsOf(pool.finished), seedsOf(pool.aborted)]).toEqual([range(1, 6), [7]]);
  });

  test('goes on after an aborted run, and plays its seed again if it is put back', async () => {
    const verdicts = ['aborted'];
    const pool = fakePool(({ seed }) => seed === 5 && { verdict: verdicts.pop() ?? 'success' });
    const seeds = firstSeeds(10);
    await pool.play(seeds, 2, { onAborted: (runs) => seeds.putBack(seedsOf(runs)) });
    expect(verdicts).toEqual([]);
    expect(sorted(seedsOf(pool.finished))).toEqual(range(1, 10));
  });

  test("fails with a worker's error, and delivers no run after it", async () => {
    const pool = fakePool(({ seed }) => {
      if (seed === 9) throw new Error('The worker broke.');
    });
    const seeds = firstSeeds(1000);
    await expect(pool.play(seeds, 3)).rejects.toThrow('The worker broke.');
    const before = [pool.finished.length, seeds.size];
    await yieldTimes(300);
    expect([pool.finished.length, seeds.size]).toEqual(before);
  });

  test('fails if a worker cannot load, unless it was only stopped', async () => {
    const playWith = async (error) => {
      const pool = fakePool();
      await pool.play(firstSeeds(0), 1);
      pool.host.startWorker = () => Promise.reject(error);
      await pool.play(firstSeeds(5), 2);
      return seedsOf(pool.finished);
    };
    await expect(playWith(new Error('No such game.'))).rejects.toThrow('No such game.');
    expect(await playWith(new Interrupted())).toEqual(range(1, 5));
  });

  test('waits for seeds that are released late, until the last one or a stop', async () => {
    for (const stops of [false, true]) {
      const [pool, seeds] = [fakePool(), firstSeeds(20)];
      seeds.release(4, 4);
      const playing = pool.play(seeds, 3);
      await yieldTimes(50);
      expect(sorted(seedsOf(pool.finished))).toEqual(range(1, 4));
      if (stops) pool.stop();
      else seeds.release(25, 25);
      await playing;
      expect(sorted(seedsOf(pool.finished))).toEqual(range(1, stops ? 4 : 20));
    }
  });

  test('plays one run twice, and warns only of a game that does not repeat', async () => {
    for (const repeats of [true, false]) {
      const pool = fakePool(({ id }) => !repeats && { stateHash: id });
      await pool.play(firstSeeds(20), 3);
      expect(pool.calls().filter(({ isCheck }) => isCheck)).toMatchObject([{ isolate: true }]);
      expect(pool.warnings).toEqual(repeats ? [] : ['nondeterministic']);
      expect(pool.finished).toHaveLength(20);
    }
  });
});

test.each([
  ['aims at 250 ms', true, 10, 100, 25],
  ['grows at most fourfold', true, 10, 1, 40],
  ['stops at 1000', true, 900, 1, 1000],
  ['falls to one for slow runs', true, 10, 60_000, 1],
  ['stays large enough to pay for its check on used modules', false, 10, 60_000, 24],
])("a batch's size %s", (_, isolate, runs, ms, expected) => {
  expect(nextBatchSize({ isolate }, runs, runs, ms)).toBe(expected);
});

test('a seed queue gives seeds singly past those that may share a batch, and put-back ones first', () => {
  const seeds = firstSeeds(10);
  seeds.release(5, 3);
  expect([seeds.take(9), seeds.take(9)]).toEqual([[1, 2, 3], [4]]);
  seeds.putBack([2, 1]);
  expect([seeds.size, seeds.take(9), seeds.take(9), seeds.take(9)]).toEqual([3, [1, 2], [5], []]);
});

describe('a batch on used modules', () => {
  /** Each call is given as text, such as `fresh 1`, `used 3,4` or `check used 1`. */
  async function playBatch(worker, seeds, plan = 'p') {
    const keys = seeds.map((seed) => ({ id: `run-${seed}`, seed }));
    const { played, warning } = await playChecked(
      worker,
      { isolate: false, plan: { id: plan } },
      keys,
    );
    expect(played.map(({ record }) => record.id).sort()).toEqual(keys.map(({ id }) => id));
    const calls = worker.calls
      .splice(0)
      .filter((call) => call.seeds.length > 0)
      .map((it) => `${it.isCheck ? 'check ' : ''}${it.isolate ? 'fresh' : 'used'} ${it.seeds}`);
    return { calls, code: warning?.code, hashes: played.map(({ record }) => record.stateHash) };
  }
  const FIRST_CALLS = ['fresh 1', 'fresh 2', 'used 3,4', 'check used 1'];

  test("ends with a replay of its worker's first run of that plan", async () => {
    const worker = fakeWorker();
    expect(await playBatch(worker, range(1, 4))).toMatchObject({
      calls: FIRST_CALLS,
      code: undefined,
    });
    expect((await playBatch(worker, [5, 6])).calls).toEqual(['used 5,6', 'check used 1']);
    expect((await playBatch(worker, range(1, 4), 'other')).calls).toEqual(FIRST_CALLS);
  });

  test('is played again on fresh modules if state has leaked', async () => {
    const worker = fakeWorker(({ used }) => ({ stateHash: `${used}` }));
    expect(await playBatch(worker, range(1, 4))).toEqual({
      calls: [...FIRST_CALLS, 'fresh 3,4', 'check fresh 1'],
      code: 'module_state',
      hashes: ['0', '0', '0', '0'],
    });
  });

  test('does not blame the modules for a game that never repeats', async () => {
    const worker = fakeWorker(({ id }) => ({ stateHash: id }));
    expect((await playBatch(worker, range(1, 4))).code).toBe('nondeterministic');
  });

  test('replays the runs up to a fault, since their modules can no longer be checked', async () => {
    const worker = fakeWorker(({ seed }) => seed === 4 && { fault: { kind: 'error' } });
    expect((await playBatch(worker, range(1, 5))).calls.slice(2)).toEqual([
      'used 3,4,5',
      'check used 1',
      'fresh 3,4',
    ]);
  });

  test('drops its unchecked runs at a stop', async () => {
    const stop = new AbortController();
    const worker = fakeWorker(({ seed }) => (seed === 4 ? stop.abort() : undefined), stop.signal);
    const keys = range(1, 5).map((seed) => ({ id: `run-${seed}`, seed }));
    const { played } = await playChecked(worker, { isolate: false }, keys);
    expect(seedsOf(played)).toEqual([1, 2, 4]);
    expect(played[2].record.verdict).toBe('aborted');
  });

  test('is not used for a game that asks for fresh modules', async () => {
    const worker = Object.assign(fakeWorker(), { game: { isolate: true } });
    expect((await playBatch(worker, range(1, 3))).calls).toEqual(['fresh 1,2,3']);
  });
});

test('a batch shrinks near the last seed, and not because seeds are held back', () => {
  const seeds = firstSeeds(100);
  expect(seeds.shareOf(2)).toBe(25);
  seeds.release(12, 12);
  expect([seeds.shareOf(1), seeds.shareOf(2)]).toEqual([12, 6]);
  seeds.release(100, 100);
  seeds.take(97);
  expect([seeds.shareOf(1), seeds.shareOf(2)]).toEqual([2, 1]);
});
