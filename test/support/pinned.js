// Compares what users see with the files in test/fixtures/pinned/.
// After a change that is meant, `npx vitest run test/pinned -u` writes them anew.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { project, REPO } from './project.js';

const TABLES = ['runs', 'plans', 'comparisons', 'sweeps'];
const KINDS = { r: 'run', p: 'plan', c: 'comparison', s: 'sweep' };

/** These values depend on the clock or the machine. */
const VARYING = [
  // A Markdown report puts a word joiner after each colon.
  [/\d{4}-\d\d-\d\d[T ]\d\d:\u2060?\d\d(:\d\d(\.\d+)?)?(Z| UTC)?/g, '<date>'],
  [/"(durationMs|pid|bytes)": ?[\d.]+/g, '"$1": "<number>"'],
  [/(played in |ticks in |Took: |Took<\/dt><dd>)([\d.]+ m?s|\d[\d:\u2060]+)/g, '$1<duration>'],
  [/\bbuild [0-9a-f]{7}\b/g, 'build <hash>'],
  [/^( *)Tick cost\n(\1 .*\n)+/gm, '$1<tick cost>\n'],
  [/(<summary>|<h2>)Tick cost[\s\S]*?(<\/details>|<\/section>)/g, '<tick cost>'],
  [/ time="[\d.]+"/g, ' time="<seconds>"'],
  [/^(Wrote .*, )[\d,]+ bytes/gm, '$1<number> bytes'],
  // Node versions differ in the last bits of Math.pow and its like.
  [/\d+\.\d{11,}/g, (number) => Number(Number(number).toPrecision(10))],
];

/** The clock decides which progress lines appear, apart from the one for the last run. */
const withoutProgress = (stderr) =>
  stderr.replace(/^(?!(\d+)\/\1 runs)\d+(\/\d+ |% spent).*\n/gm, '');

export const expectPinned = (name, text) =>
  expect.soft(text).toMatchFileSnapshot(join(REPO, 'test/fixtures/pinned', name));

/** The layout must not follow the length of an id, a number or a path that varies. */
const shortened = (json) =>
  json
    .replace(/"[a-z0-9]{10,16}"/g, '"placeholder"')
    .replace(/\d[\d.]*/g, '0')
    .replace(/"\/[^"]*"/g, '""');

/** Gives indented JSON in which each value that fits on a line takes only one. */
function formatJson(value, indent = '') {
  const flat = JSON.stringify(value, (key, item) => (key === 'cost' ? '<cost>' : item));
  const isNested = /[[{]/.test(flat.slice(1));
  if (shortened(flat).length <= 100 || typeof value !== 'object' || (flat[0] === '[' && !isNested))
    return flat;
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(JSON.parse(flat)).map(
    ([key, item]) =>
      `${inner}${isList ? '' : `${JSON.stringify(key)}: `}${formatJson(item, inner)}`,
  );
  return `${isList ? '[' : '{'}\n${lines.join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}

/** A project that gathers output until `pin` compares it with a file. */
export function pinnedProject(files) {
  const folder = project(files);
  let gathered = [];
  const stored = (name) =>
    existsSync(folder.path(`.runback/${name}.jsonl`))
      ? folder
          .read(`.runback/${name}.jsonl`)
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
  const add = (title, text) => gathered.push(`## ${title}\n${text}\n`);

  const run = async (words, print) => {
    const { code, stdout, ...rest } = await folder.run(words);
    const stderr = withoutProgress(rest.stderr);
    add(`runback ${words}\nexit ${code}`, `${print(stdout)}${stderr && `[stderr]\n${stderr}`}`);
    return stdout;
  };
  const text = (words, relativize = (stdout) => stdout) => run(words, relativize);
  const json = async (words, relativize = (document) => document) =>
    JSON.parse(
      await run(`${words} --json`, (out) => `${formatJson(relativize(JSON.parse(out)))}\n`),
    );

  /** Ids and build hashes are numbered in order of first appearance in each pinned file. */
  const withPlaceholders = (output) => {
    const kinds = new Map();
    for (const { id, planId, build, a, b } of TABLES.flatMap(stored)) {
      for (const each of [id, planId]) if (each) kinds.set(each, KINDS[each[0]]);
      for (const hash of [build, a?.build, b?.build]) if (hash) kinds.set(hash, 'build');
    }
    for (const [, hash] of output.matchAll(/"(?:build|codeHash)": ?"(\w{16})"/g))
      kinds.set(hash, 'build');
    for (const [hash, kind] of kinds) if (kind === 'build') kinds.set(hash.slice(0, 8), 'short');
    const seen = {};
    const numbered = (found) => {
      const kind = kinds.get(found);
      if (!kind) return found;
      seen[kind] ??= [];
      if (!seen[kind].includes(found)) seen[kind].push(found);
      return `<${kind}${seen[kind].indexOf(found) + 1}>`;
    };
    return VARYING.reduce(
      (result, [pattern, placeholder]) => result.replace(pattern, placeholder),
      output
        .replaceAll(folder.dir, '<project>')
        .replaceAll(REPO, '<runback>')
        .replaceAll(process.version, '<node>')
        .replace(/[a-z0-9]{8,16}/g, numbered),
    );
  };

  return {
    ...folder,
    stored,
    text,
    json,
    /** Runs the command for its text, and again for its JSON, which it returns. `relativize` hides what varies in each. */
    async both(words, relativize = {}) {
      await text(words, relativize.text);
      return json(words, relativize.json);
    },
    value: (title, value) => add(title, `${formatJson(value)}\n`),
    async pin(name) {
      const output = withPlaceholders(gathered.join(''));
      gathered = [];
      await expectPinned(`${name}.txt`, output);
    },
  };
}
