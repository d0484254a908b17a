// Calls `agents`, `zones` and `terrain`, and holds their results to the contract.
import type { Agent, Terrain } from '../game/contract.js';
import { describeValue, isObject } from '../state/json.js';
import { HOOK } from './call-state.js';
import { ContractError, wrongResult } from './hook-results.js';
import type { Run } from './run.js';

/** None for a game with no `agents` hook. */
export function readAgents(run: Run): Agent[] {
  if (!run.game.agents) return [];
  run.enter(HOOK.agents);
  const given: unknown = run.game.agents(run.world);
  if (typeof given !== 'object' || given === null || !(Symbol.iterator in given)) {
    throw wrongResult('agents()', given, 'a list of { id, x, y }');
  }
  const ids = new Set<unknown>();
  // Copied, since a generator may hand out one object again and again.
  return Array.from(given as Iterable<unknown>, (item, index) => {
    const agent = toAgent(item, index);
    if (ids.add(agent.id).size <= index) {
      throw new ContractError(
        `agents() returned the id ${describeValue(agent.id)} twice. Give each agent its own`,
      );
    }
    return agent;
  });
}

function toAgent(item: unknown, index: number): Agent {
  if (!isObject(item)) throw wrongAgent(item, `${index}`, 'an object with id, x and y');
  const { id, x, y, bars, still } = item;
  if (typeof id !== 'string' && !Number.isFinite(id))
    throw wrongAgent(id, `${index}.id`, 'text or a number');
  if (!Number.isFinite(x)) throw wrongAgent(x, `${index}.x`, 'a finite number');
  if (!Number.isFinite(y)) throw wrongAgent(y, `${index}.y`, 'a finite number');
  const work = item.work ?? undefined;
  if (work !== undefined && !Number.isFinite(work))
    throw wrongAgent(work, `${index}.work`, 'a number');
  if (bars !== undefined && bars !== null && !isObject(bars)) {
    throw wrongAgent(bars, `${index}.bars`, 'an object of numbers from 0 to 1');
  }
  return {
    id,
    x,
    y,
    zone: label(item.zone, index, 'zone'),
    team: label(item.team, index, 'team'),
    task: label(item.task, index, 'task'),
    name: label(item.name, index, 'name'),
    still: Boolean(still),
    work,
    bars: bars ?? undefined,
  } as Agent;
}

/** An enum's number serves as a label too. */
function label(value: unknown, index: number, key: string): string | undefined {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'number') return String(value);
  throw wrongAgent(value, `${index}.${key}`, 'text');
}

function wrongAgent(value: unknown, path: string, expected: string): ContractError {
  return new ContractError(
    `agents() returned ${describeValue(value)} at ${path}, which must be ${expected}`,
  );
}

/** Its `tileAt` is checked too, and is never asked about a tile outside the map. */
export interface CheckedTerrain extends Omit<Terrain, 'tileAt'> {
  tileAt(x: number, y: number): string | undefined;
}

export function readTerrain(run: Run, zone: string): CheckedTerrain | undefined {
  if (!run.game.terrain) return undefined;
  run.enter(HOOK.terrain);
  const terrain = run.game.terrain(run.world, zone);
  if (terrain === undefined || terrain === null) return undefined;
  const { width, height, blocked, colors } = terrain;
  const sized = [width, height].every((size) => Number.isInteger(size) && size >= 0);
  if (!sized || typeof terrain.tileAt !== 'function' || !Array.isArray(blocked ?? [])) {
    throw wrongResult(
      'terrain()',
      terrain,
      '{ width, height, tileAt(x, y) }, with any `blocked` as a list',
    );
  }
  const tileAt = (x: number, y: number) => {
    if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
    run.enter(HOOK.terrain);
    const kind: unknown = terrain.tileAt(x, y);
    if (typeof kind === 'string') return kind;
    throw wrongResult(`terrain().tileAt(${x}, ${y})`, kind, "the tile's kind, as text");
  };
  return { width, height, blocked, colors, tileAt };
}
