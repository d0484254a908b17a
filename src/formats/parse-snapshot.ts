// Turns a parsed snapshot file, or what a game's `readSnapshot` made of one, into a checked capture.
import { fileError, type RunbackError } from '../errors.js';
import type { Options } from '../game/contract.js';
import { checkEncoded, checkJson } from '../state/check-encoded.js';
import { encode } from '../state/encode.js';
import { copyJson, describeValue, isObject, type Json, ValueError } from '../state/json.js';
import type { Checkpoint, InputLog } from './recording.js';
import { type Fault, SCHEMA } from './run-record.js';
import type { CallLimits } from './snapshot.js';

/** What a snapshot file holds, whoever wrote it. */
export interface Capture {
  file: string;
  writer: 'runback' | 'game';
  schema?: number;
  game?: string;
  seed: number;
  tick: number;
  scenario?: string;
  /** As the file gives them: the game's defaults are not filled in. */
  options?: Options;
  /** In tick order. It may hold inputs issued at or after `tick`. */
  log: InputLog;
  checkpoints: Checkpoint[];
  /** Encoded. */
  state: Json;
  build?: string;
  node?: string;
  fault?: Fault;
  limits?: CallLimits;
}

export type SnapshotContents = Omit<Capture, 'file'>;
type Fields = Record<string, unknown>;

/** Nineteen days at 60 ticks a second. */
const MAX_TICK = 100_000_000;
const MAX_PATH = 12;
const FAULT_KINDS = ['error', 'exit', 'memory', 'hang', 'invariant'];

/** One line, whatever of the file or of a game's error the problem quotes. */
export function invalidSnapshot(problem: string): RunbackError {
  return fileError(`Invalid snapshot: ${problem.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').trim()}`);
}

export function fromParsedFile(file: unknown): SnapshotContents {
  if (!isObject(file)) throw wrong('the file', file, 'a JSON object');
  const ours = 'schema' in file;
  if (ours) checkSchema(file.schema);
  const advice = ours ? '' : ' A game that writes another format needs a readSnapshot hook.';
  needKeys(file, ['seed', 'tick', 'inputLog', 'snapshot'], 'the file', advice);
  const inputOf = ours ? ownInput : (entry: Fields) => entry;
  const shared = {
    seed: checkSeed(file.seed, 'seed'),
    tick: checkTick(file.tick, 'tick'),
    log: readLog(file.inputLog, 'inputLog', 'issuedAtTick', (entry) => {
      const input = inputOf(entry) as Json;
      checkJson(input);
      return input;
    }),
  };
  if (!ours) {
    const state = within('snapshot', () => encode(file.snapshot));
    return { writer: 'game', ...shared, checkpoints: [], state };
  }
  within('snapshot', () => checkEncoded(file.snapshot as Json));
  return {
    writer: 'runback',
    schema: file.schema as number,
    game: optionalText(file.game, 'game'),
    ...shared,
    scenario: optionalText(file.scenario, 'scenario'),
    options: readOptions(file.options, 'options'),
    checkpoints: readCheckpoints(file.checkpoints ?? [], shared.tick),
    state: file.snapshot as Json,
    build: readBuildName(file.build),
    node: optionalText(file.node, 'node'),
    fault: readFault(file.fault),
    limits: readLimits(file.limits),
  };
}

export function fromHookResult(result: unknown): SnapshotContents {
  const name = 'readSnapshot()';
  if (!isObject(result) || result instanceof Promise) {
    throw wrong(`the result of ${name}`, result, '{ seed, tick, inputs, state }');
  }
  needKeys(result, ['seed', 'tick', 'inputs', 'state'], `the result of ${name}`, '');
  return {
    writer: 'game',
    seed: checkSeed(result.seed, `${name}.seed`),
    tick: checkTick(result.tick, `${name}.tick`),
    scenario: optionalText(result.scenario, `${name}.scenario`),
    options: readOptions(result.options, `${name}.options`),
    log: readLog(result.inputs, `${name}.inputs`, 'tick', (entry) => copyJson(ownInput(entry))),
    checkpoints: [],
    state: within(`${name}.state`, () => encode(result.state)),
  };
}

function wrong(name: string, value: unknown, expected: string): RunbackError {
  const found = value === undefined ? 'missing' : describeValue(value);
  return invalidSnapshot(`${name} is ${found}, but must be ${expected}.`);
}

function needKeys(fields: Fields, keys: string[], name: string, advice: string): void {
  const missing = keys.filter((key) => fields[key] === undefined).map((key) => `"${key}"`);
  if (missing.length === 0) return;
  const noun = missing.length === 1 ? 'key' : 'keys';
  throw invalidSnapshot(`${name} is missing the ${noun} ${missing.join(', ')}.${advice}`);
}

function within<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw badValue(name, error);
  }
}

function badValue(name: string, error: unknown): unknown {
  if (!(error instanceof ValueError)) return error;
  if (error.path.length > MAX_PATH) error.path.splice(MAX_PATH, Infinity, '..');
  return invalidSnapshot(`${name} has ${error.describe()}.`);
}

function checkSchema(schema: unknown): void {
  if (!Number.isInteger(schema) || (schema as number) < 1) {
    throw wrong(
      'schema',
      schema,
      `the number ${SCHEMA}. A game's own format needs a readSnapshot hook`,
    );
  }
  if ((schema as number) > SCHEMA) {
    throw invalidSnapshot(
      `it has schema ${schema}, and this Runback reads up to ${SCHEMA}. Upgrade Runback to open it.`,
    );
  }
}

/** A shipped game picks its own seeds, so any integer will do. */
function checkSeed(seed: unknown, name: string): number {
  if (!Number.isInteger(seed)) throw wrong(name, seed, 'an integer');
  return seed as number;
}

function isTick(tick: unknown): tick is number {
  return Number.isInteger(tick) && (tick as number) >= 0 && (tick as number) <= MAX_TICK;
}

function checkTick(tick: unknown, name: string): number {
  if (isTick(tick)) return tick;
  throw wrong(name, tick, `an integer from 0 to the limit of ${MAX_TICK.toLocaleString('en-US')}`);
}

function optionalText(value: unknown, name: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'string') throw wrong(name, value, 'text');
  return value;
}

/** It names a folder of the store. */
function readBuildName(value: unknown): string | undefined {
  const build = optionalText(value, 'build');
  if (build !== undefined && !/^\w+$/.test(build)) throw wrong('build', build, "a build's hash");
  return build;
}

function readOptions(options: unknown, name: string): Options | undefined {
  if (options === undefined || options === null) return undefined;
  if (!isObject(options)) throw wrong(name, options, 'an object');
  return within(name, () => copyJson(options)) as Options;
}

function ownInput(entry: Fields): unknown {
  if (entry.input === undefined) throw new ValueError('no "input"');
  return entry.input;
}

function readLog(
  entries: unknown,
  name: string,
  tickKey: string,
  inputOf: (entry: Fields) => Json,
): InputLog {
  if (!Array.isArray(entries)) throw wrong(name, entries, 'an array');
  const log: InputLog = { ticks: [], inputs: [] };
  let inOrder = true;
  let previous = 0;
  let index = 0;
  try {
    for (; index < entries.length; index++) {
      const entry: unknown = entries[index];
      if (!isObject(entry)) throw wrong(`${name}[${index}]`, entry, 'an object');
      const issued = entry[tickKey];
      // The name is built only for a bad one, since a long game has many entries.
      const tick = isTick(issued) ? issued : checkTick(issued, `${name}[${index}].${tickKey}`);
      inOrder &&= tick >= previous;
      previous = tick;
      log.ticks.push(tick);
      log.inputs.push(inputOf(entry));
    }
  } catch (error) {
    throw badValue(`${name}[${index}]`, error);
  }
  return inOrder ? log : sortLog(log);
}

/** The sort is stable, so the inputs of one tick keep their order. */
function sortLog({ ticks, inputs }: InputLog): InputLog {
  const tickAt = (index: number) => ticks[index] as number;
  const order = [...ticks.keys()].sort((a, b) => tickAt(a) - tickAt(b));
  return { ticks: order.map(tickAt), inputs: order.map((index) => inputs[index] as Json) };
}

function readCheckpoints(entries: unknown, lastTick: number): Checkpoint[] {
  if (!Array.isArray(entries)) throw wrong('checkpoints', entries, 'an array');
  let previous = -1;
  const checkpoints = entries.map((entry: unknown, index) => {
    const name = `checkpoints[${index}]`;
    if (!isObject(entry)) throw wrong(name, entry, 'an object');
    const tick = checkTick(entry.tick, `${name}.tick`);
    if (tick <= previous) throw wrong(`${name}.tick`, tick, `after the one before (${previous})`);
    if (typeof entry.hash !== 'string') throw wrong(`${name}.hash`, entry.hash, 'text');
    previous = tick;
    return { tick, hash: entry.hash };
  });
  return checkpoints.filter(({ tick }) => tick <= lastTick);
}

function readFault(fault: unknown): Fault | undefined {
  if (fault === undefined || fault === null) return undefined;
  if (!isObject(fault)) throw wrong('fault', fault, 'an object');
  const { hook, kind = 'error' } = fault;
  if (typeof hook !== 'string') throw wrong('fault.hook', hook, "a hook's name");
  if (!FAULT_KINDS.includes(kind as string)) {
    throw wrong('fault.kind', kind, `one of ${FAULT_KINDS.join(', ')}`);
  }
  return {
    hook: hook as Fault['hook'],
    tick: checkTick(fault.tick, 'fault.tick'),
    site: optionalText(fault.site, 'fault.site') ?? null,
    kind: kind as Fault['kind'],
    message: optionalText(fault.message, 'fault.message') ?? '',
  };
}

function readLimits(limits: unknown): CallLimits | undefined {
  if (limits === undefined || limits === null) return undefined;
  if (!isObject(limits)) throw wrong('limits', limits, 'an object');
  const read = (name: keyof CallLimits) => {
    const value = limits[name];
    if (typeof value === 'number' && Number.isFinite(value) && value >= 0) return value;
    throw wrong(`limits.${name}`, value, 'a number, 0 or more');
  };
  return { hangTimeoutS: read('hangTimeoutS'), memoryMb: read('memoryMb') };
}
