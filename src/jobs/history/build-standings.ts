import type { OriginContext } from '../../formats/origin.js';
import { todaysHash } from '../../project/current-build.js';
import { readBuild } from '../../project/read-build.js';
import type { Job } from '../../schedule/job.js';

type HasBuilds = { build?: string; a?: { build: string }; b?: { build: string } };

export function buildsOf(entries: HasBuilds[]): string[] {
  const hashes = entries.flatMap(({ build, a, b }) => [build, a?.build, b?.build]);
  return [...new Set(hashes.filter((hash) => hash !== undefined))];
}

/** A game that does not build, or a damaged build, only leaves a standing unknown. */
export async function buildStandings(
  { project, store }: Job,
  entries: HasBuilds[],
): Promise<OriginContext['builds']> {
  const todays = new Map<string, string | undefined>();
  const standings = [];
  for (const hash of buildsOf(entries)) {
    const kept = await orUnknown(() => readBuild(store.buildsDir, hash));
    const source = await orUnknown(() =>
      kept ? project.gameAt(kept.gameFile) : project.findGame(),
    );
    if (source && !todays.has(source.file))
      todays.set(source.file, await orUnknown(() => todaysHash(source, store.buildsDir)));
    const today = source && todays.get(source.file);
    const { revision, builtAt } = kept ?? {};
    standings.push([hash, { today: today ? today === hash : undefined, revision, builtAt }]);
  }
  return Object.fromEntries(standings);
}

export async function orUnknown<T>(find: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await find();
  } catch {
    return undefined;
  }
}
