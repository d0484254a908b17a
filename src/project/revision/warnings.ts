// Names each part of a revision's build that is really today's, where that can hide a change.

import { basename } from 'node:path';
import type { Warning } from '../../errors.js';
import { isInside } from '../../paths.js';
import { ENV_FILES, variablesIn } from '../bundle/vite-env.js';
import type { BuildDraft } from '../make-build.js';
import type { OldTree } from './old-tree.js';
import { changedLockfiles } from './packages.js';

export async function revisionWarnings(
  tree: OldTree,
  revision: string,
  old: BuildDraft,
  readToday: string[],
): Promise<Warning[]> {
  const read = old.files.map((path) => tree.today(path));
  // A .env file only matters to a game that uses one of its variables.
  const scripts = [old.bundle.code, ...(old.site?.browser?.outputs.values() ?? [])];
  const uses = (text: string) => scripts.some((code) => code.includes(text));
  const matters = (path: string) =>
    !ENV_FILES.includes(basename(path)) ||
    (uses('VITE_') && variablesIn(path).some(([name]) => uses(name)));
  const borrowed = read.filter((path) => tree.borrowed.has(path) && matters(path));
  const checks: [code: string, paths: string[], say: (names: string) => string][] = [
    [
      'lockfile_differs',
      await changedLockfiles(tree, [...read, ...readToday]),
      (names) =>
        `The lockfile has changed since ${revision} (${names}). Both sides use the packages installed today.`,
    ],
    [
      'ignored_files',
      borrowed.filter((path) => tree.isIgnored(path)),
      (names) =>
        `Git ignores ${names}, so ${revision} is built with today's. A change there, or in what it is generated from, is not compared.`,
    ],
    [
      'submodule_missing',
      tree.absentModules.filter((dir) => borrowed.some((path) => isInside(dir, path))),
      (names) =>
        `The commit that ${revision} names for the submodule ${names} is not here, so today's files stand in. Run \`git fetch\` in it.`,
    ],
    [
      'todays_sources',
      [...old.bundle.inputs, ...(old.site?.browser?.inputs ?? [])].filter(
        (path) => tree.owns(path) && tree.today(path) === path,
      ),
      (names) =>
        `${revision} is built with today's ${names}, reached through an absolute path or an installed package. A change there is not compared.`,
    ],
  ];
  return checks
    .filter(([, paths]) => paths.length > 0)
    .map(([code, paths, say]) => ({ code, message: say(tree.names(paths)) }));
}
