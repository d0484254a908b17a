// A one-way program in a throwaway folder. It is a shell script, which starts in a millisecond.
import { chmodSync } from 'node:fs';
import { project } from './project.js';

/** Source of an adapter. `keys` is text that overrides its own. */
export const programAdapter = (keys = '') => `import { defineProgram } from 'runback';
${keys.includes('z.') ? "import * as z from 'zod';" : ''}
const usual = { name: 'script', command: ({ seed }) => ['./game.sh', seed] };
export default defineProgram({ ...usual, ${keys} });
`;

/** In `body`, `$1` is the seed, and `say TICK FIELDS` prints a report. */
export const script = (body) => `#!/bin/sh
say() { printf '@runback {"tick":%s%s}\\n' "$1" "\${2:+,$2}"; }
${body}
`;

export function program(body, keys, files = {}) {
  const made = project({
    'runback.game.ts': programAdapter(keys),
    'game.sh': script(body),
    ...files,
  });
  chmodSync(made.path('game.sh'), 0o755);
  return made;
}

/** Plays a seed for each of `cases`, which are shell commands, and gives the records in their order. */
export async function playCases(cases, words = '', keys = '') {
  const branches = cases.map((body, at) => `${at + 1}) ${body} ;;`).join('\n');
  const p = program(`case $1 in\n${branches}\nesac`, keys);
  const result = await p.run(`plan start seed=1 total=${cases.length} ${words}`);
  return { ...p, ...result, runs: p.records().sort((a, b) => a.seed - b.seed) };
}
