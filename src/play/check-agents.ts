// Holds what `agents` returns to the contract.
import type { Agent } from '../game/contract.js';
import { describeValue, isObject } from '../state/json.js';
import { ContractError, wrongResult } from './hook-results.js';

export function checkAgents(given: unknown): Agent[] {
  if (typeof given !== 'object' || given === null || !(Symbol.iterator in given)) {
    throw wrongResult('agents()', given, 'a list of { id, x, y }');
  }
  const ids = new Set<unknown>();
  // Each agent is copied, since a generator may hand out one object again and again.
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
    path,
  );
}

/** An agent may be the game's own object, which leads on to all of its world. */
export function contractFieldsOf(agent: unknown): unknown {
  if (!isObject(agent)) return agent;
  const { id, x, y, zone, team, task, name, still, work, bars } = agent;
  return { id, x, y, zone, team, task, name, still, work, bars };
}
