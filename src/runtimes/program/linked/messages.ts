// The lines of a linked program, as docs/protocol.md gives them, and their checks.
import type { Game, Status } from '../../../game/contract.js';
import { HOOKS, type Hook } from '../../../game/hooks.js';
import { ContractError } from '../../../play/hook-results.js';
import { AHEAD_HOOKS, type AheadHook } from '../../../play/session.js';
import { describeValue, isObject, type Json } from '../../../state/json.js';
import type { OpenOrder, PlayOrder, ReadOrder } from '../../remote/protocol.js';

export const PROTOCOL = 1;
export const MARK = '@runback ';

export const REQUIRED_HOOKS = ['create', 'tick', 'status', 'save'] as const;
const OTHER_HOOKS = [
  'bot',
  'moves',
  'place',
  'load',
  'fingerprint',
  'agents',
  'zones',
  'terrain',
  'metrics',
  'invariants',
  'diagnostics',
  'dispose',
] as const;

export interface Hello {
  hooks: (keyof Game)[];
  builtInBot?: boolean;
  /** The program answers `restart` with the hello of a fresh copy of itself. */
  restarts?: boolean;
}

export type LinkedOrder =
  | ((OpenOrder | PlayOrder) & { announce?: true })
  | ReadOrder
  | { order: 'close' }
  | { order: 'check'; echo: Json; print: string; seed: number; label: string; draws: number };

export type LinkedFrame =
  { name: string; file: string; line: number } | { module: string; address: number };

export type LinkedEntry = { tick: number } & (
  | { inputs: Json[] }
  | { event: string; data?: Json }
  | { status: Status }
  | { broken: string }
  | { read: AheadHook; value: Json }
  | { error: string; hook?: Hook; stack?: LinkedFrame[] }
);

export interface OrderCost {
  ms: number;
  slowest: { tick: number; ms: number };
}

/** A line with `call` says where the program stands, and the answer is still to come. */
export interface LinkedAnswer {
  tick: number;
  journal: LinkedEntry[];
  value?: Json;
  fault?: { hook: Hook; message: string; stack?: LinkedFrame[] };
  cost?: OrderCost;
  call?: Hook;
  stack?: LinkedFrame[];
}

export function parseLine(json: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new ContractError(`what follows ${MARK}is not JSON on one line`);
  }
  need(isObject(value), 'it', 'an object', value);
  return value as Record<string, unknown>;
}

export function checkHello(hello: Record<string, unknown>): Hello {
  const { protocol, hooks } = hello;
  if (protocol === undefined) {
    throw new ContractError(
      'it names no protocol. If the program only prints reports, take `linked` out of the adapter',
    );
  }
  if (protocol !== PROTOCOL) {
    throw new ContractError(
      `it speaks protocol version ${describeValue(protocol)}, and this Runback speaks version ${PROTOCOL}. Use the client in this Runback's clients/ folder, or another Runback`,
    );
  }
  const known: unknown[] = [...REQUIRED_HOOKS, ...OTHER_HOOKS];
  need(Array.isArray(hooks), 'hooks', 'a list of names', hooks);
  for (const hook of hooks as unknown[])
    need(known.includes(hook), 'each of hooks', `one of ${known.join(', ')}`, hook);
  return hello as unknown as Hello;
}

/** The program was at `fromTick`, and may have gone as far as `lastTick`. */
export function checkAnswer(
  answer: Record<string, unknown>,
  fromTick: number,
  lastTick: number,
): LinkedAnswer {
  answer.journal ??= [];
  const { tick, journal, fault, cost, call, stack } = answer;
  needTick(tick, 'its tick', fromTick, lastTick);
  need(Array.isArray(journal), 'journal', 'a list', journal);
  let earliest = fromTick;
  for (const entry of journal as unknown[]) {
    need(isObject(entry), 'each entry of the journal', 'an object', entry);
    const given = entry as Record<string, unknown>;
    needTick(given.tick, "an entry's tick", earliest, tick as number);
    earliest = given.tick as number;
    if (!isEntry(given))
      throw new ContractError(
        `the entry ${JSON.stringify(entry).slice(0, 80)} is of no known form`,
      );
  }
  if (fault) {
    const fits = isObject(fault) && isHook(fault.hook) && typeof fault.message === 'string';
    need(fits && isStack(fault.stack), 'fault', '{ hook, message, stack }', fault);
  }
  if (cost) {
    const { ms, slowest } = cost as Partial<OrderCost>;
    const fits = [ms, slowest?.tick, slowest?.ms].every((it) => typeof it === 'number' && it >= 0);
    need(fits, 'cost', '{ ms, slowest: { tick, ms } }', cost);
  }
  if (call) need(isHook(call) && isStack(stack), 'call', "a hook's name", call);
  return answer as unknown as LinkedAnswer;
}

function isEntry(entry: Record<string, unknown>): boolean {
  if ('inputs' in entry) return Array.isArray(entry.inputs);
  if ('status' in entry) return true;
  if ('read' in entry) return AHEAD_HOOKS.some((hook) => hook === entry.read) && 'value' in entry;
  if ('error' in entry)
    return typeof entry.error === 'string' && isHook(entry.hook ?? 'tick') && isStack(entry.stack);
  return typeof (entry.event ?? entry.broken) === 'string';
}

const isHook = (name: unknown) => name !== 'idle' && HOOKS.some((hook) => hook === name);

function isStack(stack: unknown): boolean {
  const isFrame = (it: unknown) =>
    isObject(it) &&
    (typeof it.file === 'string' ||
      (typeof it.module === 'string' && Number.isInteger(it.address)));
  return stack === undefined || stack === null || (Array.isArray(stack) && stack.every(isFrame));
}

function needTick(tick: unknown, what: string, from: number, to: number): void {
  if (Number.isInteger(tick) && (tick as number) >= from && (tick as number) <= to) return;
  need(false, what, from === to ? `${from}` : `from ${from} to ${to}`, tick);
}

function need(holds: boolean, what: string, expected: string, value: unknown): void {
  if (!holds) throw new ContractError(`${what} must be ${expected}, not ${describeValue(value)}`);
}
