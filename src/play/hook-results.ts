// Holds what hooks return to the contract, in words that name the hook and the path.
import type { Status } from '../game/contract.js';
import { didYouMean } from '../game/nearest.js';
import { type EncodeOptions, encode } from '../state/encode.js';
import { hash } from '../state/hash.js';
import type { Ignore } from '../state/ignore.js';
import { copyJson, describeValue, isObject, type Json, ValueError } from '../state/json.js';

/** A hook broke the contract. The message is whole: it needs no error name before it. */
export class ContractError extends Error {
  /** Where the wrong value lies, if it is only a part of what the hook gave. */
  readonly path: string | undefined;

  constructor(message: string, path?: string) {
    super(message);
    this.path = path;
  }
}

export function wrongResult(hook: string, value: unknown, expected: string): ContractError {
  const found = value instanceof Promise ? 'a promise' : describeValue(value);
  return new ContractError(`${hook} returned ${found}, but must return ${expected}`);
}

const STATUS_KEYS: Record<keyof Status, string> = {
  outcome: '"won", "lost", "draw" or "disabled"',
  reason: 'text',
  progress: 'a finite number',
  state: 'text',
  wiped: 'true or false',
  paused: 'text that says why',
  stalled: 'text that says why',
};

export function checkStatus(status: unknown): Status {
  if (!isObject(status) || status instanceof Promise) {
    throw wrongResult('status()', status, 'an object, such as {} or { outcome: "won" }');
  }
  for (const key in status) {
    const value = status[key];
    if (value !== undefined && value !== null && !fitsStatus(key, value))
      throw badStatus(key, value);
  }
  return status;
}

function fitsStatus(key: string, value: unknown): boolean {
  switch (key) {
    case 'progress':
      return Number.isFinite(value);
    case 'state':
    case 'reason':
      return typeof value === 'string';
    case 'paused':
    case 'stalled':
      return typeof value === 'string' || value === false;
    case 'wiped':
      return typeof value === 'boolean';
    case 'outcome':
      return value === 'won' || value === 'lost' || value === 'draw' || value === 'disabled';
    default:
      return false;
  }
}

function badStatus(key: string, value: unknown): ContractError {
  const known = Object.keys(STATUS_KEYS);
  return new ContractError(
    known.includes(key)
      ? `status() returned ${describeValue(value)} at ${key}, which must be ${STATUS_KEYS[key as keyof Status]}`
      : `status() returned the key "${key}", which is none of ${known.join(', ')}. ${didYouMean(key, known)}`,
    known.includes(key) ? key : undefined,
  );
}

/** An error's message starts with `source`, such as "bot() returned". */
export function copyResult(value: unknown, source: string, root: string): Json {
  try {
    return copyJson(value);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    error.path.unshift(root);
    throw new ContractError(
      `${source} ${error.describe()}, which is not JSON. Use plain data`,
      error.path.join('.'),
    );
  }
}

export function copyInputs(inputs: unknown, source = 'bot() returned'): Json[] {
  if (!Array.isArray(inputs)) {
    throw new ContractError(
      `${source} ${describeValue(inputs)}, not a list of inputs ([] for none)`,
    );
  }
  return inputs.length === 0 ? [] : (copyResult(inputs, source, 'inputs') as Json[]);
}

export function encodeResult(
  hook: string,
  state: unknown,
  ignore: Ignore | undefined,
  options?: EncodeOptions,
): Json {
  if (state === undefined || state instanceof Promise) {
    throw wrongResult(`${hook}()`, state, 'the state as data');
  }
  try {
    return encode(state, ignore, options);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ContractError(
      `${hook}() returned ${error.describe()}, which cannot be stored. ` +
        'Save an id in its place, or list the path in `ignore`',
      error.path.join('.'),
    );
  }
}

/** The hash of the encoded result, which is taken without a copy of its large typed arrays. */
export function hashResult(
  hook: string,
  state: unknown,
  ignore: Ignore | undefined,
  publicOnly = false,
  met?: EncodeOptions['met'],
): string {
  return hash(encodeResult(hook, state, ignore, { publicOnly, borrow: true, met }));
}

/** Keeps the paths in `ignore`, which `load` may need, unless they cannot be stored. */
export function encodeWhole(state: unknown, ignore: Ignore | undefined): Json {
  try {
    return encode(state);
  } catch {
    return encodeResult('save', state, ignore);
  }
}
