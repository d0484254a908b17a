import type { Agent } from '../../game/contract.js';
import type { Ignore } from '../../state/ignore.js';
import { isObject } from '../../state/json.js';
import { breadthFirst, idOf } from '../../state/paths.js';
import { isContainer, joinPath } from '../../state/walk.js';

const SEARCHED_VALUES = 500_000;
const MAX_PATHS = 12;

/**
 * Finds the parts of a state that belong to an agent: those that have its id or are kept under it,
 * and else those at its position. Ids repeat across kinds of thing, so a position tells them apart.
 */
export function pathsOfAgent(saved: unknown, ignore: Ignore | undefined, agent: Agent): string[] {
  const id = String(agent.id);
  const isHere = (it: unknown) => isObject(it) && it.x === agent.x && it.y === agent.y;
  const holdsPosition = (it: unknown) =>
    isHere(it) || (isObject(it) && Object.values(it).some(isHere));
  const named: { path: string; isPlaced: boolean; isKey: boolean }[] = [];
  const placed: { path: string; key: string }[] = [];
  for (const { path, key, value, parent } of breadthFirst(saved, ignore, SEARCHED_VALUES)) {
    if (!parent) continue;
    const isListed = Array.isArray(parent.value) || parent.value instanceof Set;
    const hasId = idOf(value) === id;
    if (hasId || (key === id && !isListed)) {
      // An item's index changes as others come and go.
      const stable = isListed ? joinPath(parent.path, `id=${id}`) : path;
      named.push({ path: stable, isPlaced: holdsPosition(value), isKey: key === id && !isListed });
    } else if (isContainer(value) && (isHere(value) || (key === id && holdsPosition(value))))
      placed.push({ path, key });
  }
  const isSure = named.some(({ isPlaced }) => isPlaced);
  const own = named.filter(({ isPlaced, isKey }) => !isSure || isPlaced || isKey);
  const indexed = placed.filter(({ key }) => key === id);
  const found = own.length > 0 ? own : indexed.length > 0 ? indexed : placed;
  const paths = [...new Set(found.map(({ path }) => path))].slice(0, MAX_PATHS);
  return paths.filter((path) => !paths.some((outer) => path.startsWith(`${outer}.`)));
}
