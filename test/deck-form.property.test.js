import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { formOf, launchOf } from '../src/deck/web/pages/launch/form.ts';
import { readOptionValue } from '../src/game/options.ts';
import { wordValue } from '../src/views/format-value.ts';
import { check } from './support/seeded.js';

test("a menu's list is read back as the same list", () => {
  const lists = fc.oneof(
    fc.tuple(fc.constant(z.string()), fc.array(fc.string({ unit: fc.constantFrom(...'a1, []"') }))),
    fc.tuple(fc.constant(z.number()), fc.array(fc.integer())),
    fc.tuple(fc.constant(z.boolean()), fc.array(fc.boolean())),
  );
  const readsBack = ([item, list]) => {
    expect(readOptionValue('crew', wordValue(list), z.array(item))).toEqual(list);
  };
  readsBack([z.string(), ['[]']]);
  check(fc.property(lists, readsBack));
});

test('a preset that is loaded gives the launch that was saved', () => {
  const typed = fc
    .array(
      fc.tuple(
        fc.constantFrom('total', 'depth', 'constructor', 'memoryMb'),
        fc.string().map((text) => text.trim()),
      ),
    )
    .map((pairs) => new Map(pairs));
  const forms = fc.record({
    kind: fc.constantFrom('run', 'plan', 'comparison', 'sweep'),
    scenario: fc.constant('cave'),
    ...{ words: typed, base: typed, vary: typed },
    flags: fc.record({ pace: fc.string(), fixed: fc.boolean(), require: fc.array(fc.string()) }),
  });
  const comesBack = (form) => {
    expect(launchOf(formOf(launchOf(form)))).toEqual(launchOf(form));
  };
  check(fc.property(forms, comesBack));
});
