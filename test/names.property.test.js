import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameNatively } from '../src/project/bundle/native-names.ts';
import { played, showing } from './support/expect.js';
import { project } from './support/project.js';
import { check } from './support/seeded.js';

/** Text that looks like the end of a call, or like a whole one. */
const DECOYS = [
  String.raw`see(/[)"]\(/.source);`,
  `if (see) /[("]/.test(see(6 / 3 / 2, "step"));`,
  'see(`\n  f = /* @__PURE__ */ __name(() => 1, "f");\n__name(f, "f");\n`);',
  `see(\`\${(() => ')')()}, "step")\`);`,
];
const FUNCTIONS = [
  (body) => `() => { ${body} }`,
  (body) => `async (a = (1, 2)) => { ${body} }`,
  (body) => `a => (() => { ${body} })(a, "step")`,
  (body) => `function () { ${body} }`,
  (body) => `function step() { ${body} }`,
  (body) => `async function other() { ${body} }`,
  (body) => `function* (a = (() => { ${body} })()) {}`,
];
const PLACES = [
  (name, value) => `const ${name} = ${value}; show(${name});`,
  (name, value) => `let ${name}; ${name} ??= ${value}; show(${name});`,
  (name, value) => `const { ${name} = ${value} } = { __proto__: null }; show(${name});`,
  (name, value) => `show(new (class { ${name} = ${value}; })().${name});`,
  (name, value) =>
    `const ${name} = class { f = ${value}; }; see(${name}.name); show(new ${name}().f);`,
  (name, value) => `function ${name}() { show(${value}); } show(${name});`,
  (name, value) => `(function ${name}() { see(typeof this, ${name}.name); show(${value}); })();`,
];
const names = fc.constantFrom(
  'f',
  'step',
  '$',
  '__proto__',
  'größe',
  'a'.repeat(20),
  'b'.repeat(21),
);
const { block } = fc.letrec((tie) => ({
  block: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...DECOYS),
    fc
      .tuple(fc.constantFrom(...PLACES), names, fc.constantFrom(...FUNCTIONS), tie('block'))
      .map(([place, name, value, body]) => `{ ${place(name, value(body))} }`),
  ),
}));

function seenIn(code) {
  const seen = [];
  const see = (...values) => seen.push(values);
  const show = (made) => {
    see(Object.getOwnPropertyDescriptor(made, 'name'));
    made();
  };
  runInNewContext(`"use strict"; ${code}`, { see, show });
  return seen;
}

test('functions have the names of the source, and no code moves', () => {
  check(
    fc.property(block, fc.boolean(), (source, minifyIdentifiers) => {
      // Short identifiers stand in for those that a bundle renames.
      const kept = transformSync(source, {
        keepNames: true,
        format: 'esm',
        minifyIdentifiers,
      }).code;
      const named = nameNatively(kept);
      expect(seenIn(named)).toEqual(seenIn(source));
      const widths = (code) => code.split('\n').map((line) => line.length);
      expect(widths(named)).toEqual(widths(kept));
    }),
  );
});

test('code that the tokenizer cannot follow stays as it is', () => {
  const call = 'const f = /* @__PURE__ */ __name(() => 1, "f");\n';
  expect(nameNatively(call)).not.toContain('__name');
  for (const rest of ['label: {} /[(]/.test("");', `"${'a\\n'.repeat(1e7)}";`])
    expect(nameNatively(call + rest) === call + rest).toBe(true);
});

test("a build's closures keep their names with no helper", async () => {
  const folder = project({
    'other.ts': 'export const step = 1;',
    'runback.game.ts': showing(
      '[other, make(), String(make).includes("__name")]',
      `import { step as other } from './other.js';
       function make() { const step = () => 1; function rest() {} return [step.name, rest.name]; }`,
    ),
  });
  expect((await played(folder)).diagnostics).toEqual([1, ['step', 'rest'], false]);
});
