import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Search } from '../src/jobs/shrink/search.ts';
import { hash } from '../src/state/hash.ts';
import { check } from './support/seeded.js';

const caseOf = (ticks, tail = 0) => ({
  inputs: ticks.map((tick, index) => ({ index, tick })),
  length: (ticks.at(-1) ?? -1) + 1 + tail,
});
const range = (length) => Array.from({ length }, (_, index) => index);
const indexes = ({ inputs }) => inputs.map(({ index }) => index);
const ticksUpTo = (max) =>
  fc.array(fc.nat(max), { maxLength: 40, size: 'max' }).map((all) => all.sort((a, b) => a - b));

/** Fails in the tick that brings the last of the needed inputs. */
const needing = (needed) => (candidate) => {
  const found = candidate.inputs.filter(({ index }) => needed.includes(index));
  return found.length === needed.length ? (found.at(-1)?.tick ?? -1) + 1 : undefined;
};

async function search(whole, fails) {
  let replays = 0;
  const best = await new Search(whole, async (candidate) => {
    replays++;
    const ticks = candidate.inputs.map(({ tick }) => tick);
    const sound = ticks.every(
      (tick, at) => tick >= (ticks[at - 1] ?? 0) && tick < candidate.length,
    );
    expect(sound && candidate.length >= 0 && candidate.length <= whole.length).toBe(true);
    return fails(candidate);
  }).run();
  return { best, replays };
}

test('any 3 inputs among 5,000 are found in at most 70 replays', () =>
  check(
    fc.asyncProperty(
      fc.uniqueArray(fc.nat(4999), { minLength: 3, maxLength: 3 }),
      async (needed) => {
        const { best, replays } = await search(caseOf(range(5000)), needing(needed));
        expect(indexes(best)).toEqual(needed.toSorted((a, b) => a - b));
        expect(best.length).toBe(3);
        expect(replays).toBeLessThanOrEqual(70);
      },
    ),
    8,
  ));

test('whatever makes a case fail, the result fails, and no one input or idle tick can go', () =>
  check(
    fc.asyncProperty(ticksUpTo(60), fc.nat(5), fc.nat(), async (ticks, tail, salt) => {
      const whole = caseOf(ticks, tail);
      const key = ({ inputs, length }) => hash([salt, length, inputs]);
      const fails = (candidate) =>
        key(candidate) === key(whole) || Number.parseInt(key(candidate).slice(-4), 16) % 3 === 0
          ? candidate.length
          : undefined;
      const { best } = await search(whole, fails);
      const { inputs, length } = best;
      expect(fails(best)).toBe(length);
      for (const at of inputs.keys())
        expect(fails({ inputs: inputs.toSpliced(at, 1), length })).toBeUndefined();
      for (const idle of range(length).filter((at) => !inputs.some(({ tick }) => tick === at))) {
        const moved = inputs.map(({ index, tick }) => ({
          index,
          tick: tick - Number(tick > idle),
        }));
        expect(fails({ inputs: moved, length: length - 1 })).toBeUndefined();
      }
      expect((await search(whole, fails)).best).toEqual(best);
    }),
    100,
  ));

test('inputs that only matter at their own tick stay there, also several in one tick', () =>
  check(
    fc.asyncProperty(ticksUpTo(25), fc.uniqueArray(fc.nat(39)), async (ticks, picks) => {
      const whole = caseOf(ticks, 3);
      const needed = whole.inputs.filter(({ index }) => picks.includes(index));
      const { best } = await search(whole, ({ inputs }) =>
        needing(indexes({ inputs: needed }))({
          inputs: inputs.filter(({ index, tick }) => ticks[index] === tick),
        }),
      );
      expect(best).toEqual({ inputs: needed, length: (needed.at(-1)?.tick ?? -1) + 1 });
    }),
  ));

test('a game that needs an input on every turn loses whole turns', async () => {
  const { best, replays } = await search(caseOf(range(2000)), (candidate) =>
    candidate.inputs.every(({ tick }, at) => tick === at)
      ? needing([7, 900, 1999])(candidate)
      : undefined,
  );
  expect([indexes(best), best.length]).toEqual([[7, 900, 1999], 3]);
  expect(replays).toBeLessThan(60);
});

test('neighbours that only go together are removed', async () => {
  const { best } = await search(caseOf(range(21)), (candidate) => {
    const left = indexes(candidate);
    const paired = left.every((index) => index === 20 || left.includes(index ^ 1));
    return paired ? needing([20])(candidate) : undefined;
  });
  expect(best).toEqual({ inputs: [{ index: 20, tick: 0 }], length: 1 });
});
