// Reads the manual's pages, so that tests run their commands as the pages give them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { expect } from 'vitest';
import { REPO } from './project.js';

export const tokensOf = (file) => marked.lexer(readFileSync(join(REPO, file), 'utf8'));

/** The words of each line that runs Runback, less its comment. */
export const commandsIn = (text) =>
  [...text.matchAll(/^(?:\$ )?npx runback ([^#\n]*)/gm)].map(([, words]) => words.trim());

const comparable = (text) =>
  text
    .replace(/\br[0-9a-z]{12}\b/g, 'ID')
    .replace(/ +/g, ' ')
    .trim();

/** Expects every line that a page shows to be in the output, apart from run ids and spacing. */
export function expectShown(output, shown) {
  for (const line of shown.split('\n').filter((it) => !/^(\$ |\s*\.\.\.$)/.test(it)))
    expect(comparable(output)).toContain(comparable(line));
}
