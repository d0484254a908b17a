import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { expectPinned, pinnedProject } from './support/pinned.js';
import { REPO } from './support/project.js';

const commandsIn = (help) =>
  help
    .split('\n\n')
    .filter((section) => !/^(Usage|Arguments|Examples?):/.test(section))
    .flatMap((section) => [...section.matchAll(/^ {2}([a-z]+)/gm)])
    .map(([, name]) => name)
    .filter((name) => name !== 'help');

test('every command has the pinned help', { timeout: 600_000 }, async () => {
  const { text, pin } = pinnedProject();
  const visit = async (prefix) => {
    for (const name of commandsIn(await text(`${prefix}--help`))) await visit(`${prefix}${name} `);
  };
  await visit('');
  await pin('help');
});

test.each([
  ['runback', '.'],
  ['runback-node', './node'],
])('%s exports the pinned names', async (name, entry) => {
  const files = JSON.parse(readFileSync(join(REPO, 'package.json'), 'utf8')).exports[entry];
  const values = Object.keys(await import(pathToFileURL(join(REPO, files.default)).href)).sort();
  const declarations = readFileSync(join(REPO, files.types), 'utf8');
  expect(declarations, 'A star export would hide its names.').not.toMatch(/^export (type )?\*/m);
  const listed = [...declarations.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(
    ([, list]) => list.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  const declared =
    declarations.match(/(?<=^export (declare )?(const|class|function|interface|type) )\w+/gm) ?? [];
  const names = [...new Set([...listed, ...declared])].sort();
  expect(names).toEqual(expect.arrayContaining(values));
  const types = names.filter((each) => !values.includes(each));
  await expectPinned(
    `exports-${name}.txt`,
    `${['## values', ...values, '', '## types', ...types].join('\n')}\n`,
  );
});
