import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitIntoSteps } from '../src/project/bundle/split-steps.ts';
import { SCRIPT_FOOTER, scriptBanner } from '../src/runtimes/node/bundle-script.ts';
import { check } from './support/seeded.js';

/** Top-level code as esbuild writes it. Each piece hides state somewhere, and shows it. */
const PIECES = [
  (n) => `var n${n} = 0;\nfunction next${n}() { return ++n${n}; }\nsee(next${n}(), next${n}());`,
  (n) => `var unset${n};\nsee(unset${n});\nunset${n} = 1;`,
  (n) => `see(early${n}());\nfunction early${n}() { return typeof late${n}; }\nvar late${n} = 1;`,
  (n) => `see(hung${n}.calls = (hung${n}.calls ?? 0) + 1, hung${n}.name);\nfunction hung${n}() {}`,
  (n) => `function self${n}() { return self${n}.n = (self${n}.n ?? 0) + 1; }\nsee(self${n}());`,
  (n) => `var own${n} = function f() { return f.n = (f.n ?? 0) + 1; };\nsee(own${n}());`,
  (n) =>
    `function Old${n}() { this.constructor.prototype.n = (this.n ?? 0) + 1; }\nsee(new Old${n}().n);`,
  (n) => `function swap${n}() { swap${n} = () => 2; return 1; }\nsee(swap${n}(), swap${n}());`,
  (n) => `var arrow${n} = (a) => a + base${n}++;\nvar base${n} = 1;\nsee(arrow${n}(1));`,
  (n) =>
    `var Unit${n} = class { static n = 0; id = Unit${n}.n++; };\nsee(new Unit${n}().id, Unit${n}.name);`,
  (n) => `class Kind${n} { static { var inner = 1; this.n = inner; } }\nsee(Kind${n}.n++);`,
  (n) =>
    `var { a${n} = 1, b: [b${n}], ...c${n} } = { b: [2], d: 3 }, e${n};\nsee(a${n}, b${n}, c${n}, e${n}++);`,
  (n) =>
    `for (var i${n} = 0, j${n}; i${n} < 2; i${n}++) { let k = i${n}; var sum${n} = (sum${n} ?? 0) + k; }\nsee(i${n}, j${n}, sum${n});`,
  (n) =>
    `for (var { x: x${n} } of [{ x: 4 }]) if (x${n}) var seen${n} = !seen${n};\nsee(x${n}, seen${n});`,
  (n) =>
    `var got${n} = await Promise.resolve(${n});\nfor await (var y${n} of [got${n}]) see(y${n});\nsee(y${n});`,
  (n) =>
    `async function* stream${n}() {}\nconst made${n} = [stream${n}];\nsee(made${n}.push(1), stream${n}.name);`,
  (n) => `function hidden${n}() {}\nsee(eval("hidden${n}.n = (hidden${n}.n ?? 0) + 1"));`,
];

const scriptOf = (code) => `${scriptBanner('game.js')}\n\n// game.js\n${code}\n${SCRIPT_FOOTER}`;

async function evaluations(script, count) {
  const seen = [];
  const see = (...values) => seen.at(-1).push(values);
  const evaluate = runInNewContext(script, { see });
  for (let index = 0; index < count; index++) {
    seen.push([]);
    await evaluate(null, { locate: () => ({}) });
  }
  return seen;
}

test('each evaluation of a split script is the same as the first of the whole one', async () => {
  await check(
    fc.asyncProperty(fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }), async (pieces) => {
      const script = scriptOf(pieces.map((piece, index) => piece(index)).join('\n'));
      const split = splitIntoSteps(script, ['game.js']);
      expect(split).not.toBe(script);
      const lines = (text) => text.split('\n').slice(1, script.split('\n').length - 1);
      const columns = (text) => lines(text).map((line) => line.indexOf('see('));
      expect(columns(split)).toEqual(columns(script));
      const first = JSON.stringify((await evaluations(script, 1))[0]);
      expect((await evaluations(split, 3)).map((it) => JSON.stringify(it))).toEqual(
        Array(3).fill(first),
      );
    }),
    150,
  );
});

test('zod is evaluated once, and the game each time', async () => {
  const script = scriptOf('see("game");').replace(
    '\n\n',
    '\n// node_modules/zod/index.js\nsee("zod");\n',
  );
  const split = splitIntoSteps(script, ['game.js', 'node_modules/zod/index.js']);
  expect(JSON.stringify(await evaluations(split, 2))).toBe('[[["zod"],["game"]],[["game"]]]');
});
