import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PositionRing, ValueRing } from '../src/motion/rings.ts';

test('a ring gives back the last values, however late they first change', () => {
  const numbers = fc.array(fc.integer({ min: 0, max: 2 }), { maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 300 }), fc.nat(400), numbers, (length, same, later) => {
      const all = [...Array(same + 1).fill(0), ...later];
      const [values, positions] = [new ValueRing(length), new PositionRing(length)];
      for (const [age, value] of all.entries()) {
        values.set(age, value);
        positions.set(age, value, age);
      }
      const [from, to] = [Math.max(0, all.length - length), all.length - 1];
      expect(values.between(from, to)).toEqual(all.slice(from));
      expect(positions.between(from, to)).toEqual({
        xs: all.slice(from),
        ys: [...all.keys()].slice(from),
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});
