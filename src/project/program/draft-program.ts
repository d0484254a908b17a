// Collects the files of a program's build: its folder, and whatever its command names.
import { dirname, isAbsolute, resolve } from 'node:path';
import type { ProgramLayout } from '../../formats/build.js';
import { type Game, scenariosOf } from '../../game/contract.js';
import type { ProgramGame } from '../../game/program-contract.js';
import { renewOptions } from '../../game/request.js';
import { isExecutable, isInside, relativePath, SYSTEM, stat } from '../../paths.js';
import { checkCommand, isInstalled, pathsIn } from '../../runtimes/program/command.js';
import { FolderFiles } from '../folder/folder-files.js';
import type { GameSource } from '../project.js';

export interface ProgramDraft {
  layout: ProgramLayout;
  /** The keys are paths from the root. */
  assets: Map<string, Buffer>;
  files: string[];
  /** A change to one of these can change which files the build has. */
  watched: string[];
}

export async function draftProgram(
  source: GameSource,
  adapter: ProgramGame,
  buildsDir: string,
): Promise<ProgramDraft> {
  const { root } = source;
  const folder = dirname(source.file);
  const collected = new FolderFiles(source, buildsDir);
  if (!(await collected.addAssets())) await collected.addFolder(folder);
  const named = usualCommands(adapter)
    .flatMap(pathsIn)
    .filter((word) => !isInstalled(word) && (!isAbsolute(word) || isInside(root, word)))
    .map((word) => resolve(folder, word))
    .filter((path) => !isInside(path, folder));
  for (const path of new Set(named)) {
    if (stat(path)?.isFile()) collected.add(relativePath(root, path));
    else if (stat(path)?.isDirectory()) await collected.addFolder(path);
  }
  const paths = [...collected.paths].sort();
  return {
    layout: {
      folder: relativePath(root, folder),
      executables: paths.filter((path) => isExecutable(resolve(root, path))),
      system: SYSTEM,
    },
    assets: new Map(paths.map((path) => [path, collected.read(path)])),
    files: paths.map((path) => resolve(root, path)),
    watched: [...collected.watched, ...named],
  };
}

/** Gives each scenario's command with its default options. */
function usualCommands(adapter: ProgramGame): string[][] {
  const game = adapter as unknown as Game;
  return Object.keys(scenariosOf(game)).flatMap((scenario) => {
    for (const options of [() => renewOptions(game, scenario, {}), () => ({})]) {
      try {
        return [checkCommand(adapter.command({ scenario, seed: 1, options: options() }))];
      } catch {
        // An option may have no default, and a run reports a command that fails.
      }
    }
    return [];
  });
}
