// Validates a parsed snapshot file, or what a game's `readSnapshot` hook made of one.
import * as z from 'zod/mini';
import type { Options } from '../game/contract.js';
import { checkEncoded, checkJson } from '../state/check-encoded.js';
import { encode } from '../state/encode.js';
import { copyJson, describeValue, isObject, type Json, ValueError } from '../state/json.js';
import type { InputLog } from './recording.js';
import { FAULT_KINDS, type Fault, SCHEMA } from './run-record.js';
import { invalidSnapshot, type SnapshotContents } from './snapshot.js';

type Fields = Record<string, unknown>;

/** This is nineteen days at 60 ticks a second. */
const MAX_TICK = 100_000_000;
const MAX_PATH = 12;
const TICK = 'an integer from 0 to the limit of 100,000,000';

const isTick = (value: unknown): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) <= MAX_TICK;

// Each schema's message finishes the sentence "X is Y, but must be ...".
const omissible = <T>(schema: z.ZodMiniType<T>) =>
  z.pipe(
    z.nullish(schema),
    z.transform((value) => value ?? undefined),
  );
const tick = z.custom<number>(isTick, TICK);
const text = z.string('text');
const limit = z.number('a number, 0 or more').check(z.gte(0, 'a number, 0 or more'));
/** A shipped game picks its own seeds, so any integer will do. */
const POSITION = z.object({ seed: z.custom<number>(Number.isInteger, 'an integer'), tick });
const GAME_ENVELOPE = z.extend(POSITION, {
  scenario: omissible(text),
  options: omissible(z.custom<Options>(isObject, 'an object')),
});
const FAULT = {
  hook: z.custom<Fault['hook']>((value) => typeof value === 'string', "a hook's name"),
  tick,
  site: z._default(z.nullable(text), null),
  kind: z._default(z.enum(FAULT_KINDS, `one of ${FAULT_KINDS.join(', ')}`), 'error'),
  message: z._default(omissible(text), ''),
};
const OWN_ENVELOPE = z.extend(GAME_ENVELOPE, {
  game: omissible(text),
  checkpoints: omissible(z.array(z.object({ tick, hash: text }, 'an object'), 'an array')),
  // The hash names a folder of the store, so it must not hold a path.
  build: omissible(text.check(z.regex(/^\w+$/, "a build's hash"))),
  node: omissible(text),
  fault: omissible(z.object(FAULT, 'an object')),
  frozenFor: omissible(tick),
  limits: omissible(z.object({ hangTimeoutS: limit, memoryMb: limit }, 'an object')),
});

export function fromParsedFile(file: unknown): SnapshotContents {
  if (!isObject(file)) throw wrong('the file', file, 'a JSON object');
  const ours = 'schema' in file;
  const schema = ours ? checkSchema(file.schema) : undefined;
  const advice = ours ? '' : ' A game that writes another format needs a readSnapshot hook.';
  needKeys(file, ['seed', 'tick', 'inputLog', 'snapshot'], 'the file', advice);
  const position = parse(POSITION, file);
  const log = readLog(file.inputLog, 'inputLog', 'issuedAtTick', (entry) => {
    const input = (ours ? ownInput(entry) : entry) as Json;
    checkJson(input);
    return input;
  });
  if (!ours) {
    const state = within('snapshot', () => encode(file.snapshot));
    return { writer: 'game', ...position, log, checkpoints: [], state };
  }
  const state = file.snapshot as Json;
  within('snapshot', () => checkEncoded(state));
  const { checkpoints: all = [], ...envelope } = parse(OWN_ENVELOPE, file);
  all.reduce((previous, { tick }, index) => {
    if (tick > previous) return tick;
    throw wrong(`checkpoints[${index}].tick`, tick, `after the one before (${previous})`);
  }, -1);
  const checkpoints = all.filter(({ tick }) => tick <= position.tick);
  const options = copyOptions(envelope.options, 'options');
  return { writer: 'runback', schema, ...envelope, options, log, checkpoints, state };
}

export function fromHookResult(result: unknown): SnapshotContents {
  const name = 'readSnapshot()';
  if (!isObject(result) || result instanceof Promise) {
    throw wrong(`the result of ${name}`, result, '{ seed, tick, inputs, state }');
  }
  needKeys(result, ['seed', 'tick', 'inputs', 'state'], `the result of ${name}`, '');
  const envelope = parse(GAME_ENVELOPE, result, `${name}.`);
  return {
    writer: 'game',
    ...envelope,
    options: copyOptions(envelope.options, `${name}.options`),
    log: readLog(result.inputs, `${name}.inputs`, 'tick', (entry) => copyJson(ownInput(entry))),
    checkpoints: [],
    state: within(`${name}.state`, () => encode(result.state)),
  };
}

function parse<T>(schema: z.ZodMiniType<T>, fields: Fields, prefix = ''): T {
  const { data, error } = schema.safeParse(fields, { reportInput: true });
  const issue = error?.issues[0];
  if (!issue) return data as T;
  const path = issue.path.join('.').replace(/\.(\d+)/g, '[$1]');
  throw wrong(prefix + path, issue.input, issue.message);
}

function wrong(name: string, value: unknown, expected: string): Error {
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

function checkSchema(schema: unknown): number {
  if (typeof schema !== 'number' || !Number.isInteger(schema) || schema < 1) {
    const expected = `the number ${SCHEMA}. A game's own format needs a readSnapshot hook`;
    throw wrong('schema', schema, expected);
  }
  if (schema <= SCHEMA) return schema;
  throw invalidSnapshot(
    `it has schema ${schema}, and this Runback reads up to ${SCHEMA}. Upgrade Runback to open it.`,
  );
}

const copyOptions = (options: Options | undefined, name: string) =>
  options && (within(name, () => copyJson(options)) as Options);

function ownInput(entry: Fields): unknown {
  if (entry.input === undefined) throw new ValueError('no "input"');
  return entry.input;
}

/** A log may have millions of entries, so zod does not copy it, and only a bad one gets a name. */
function readLog(entries: unknown, name: string, key: string, inputOf: (entry: Fields) => Json) {
  if (!Array.isArray(entries)) throw wrong(name, entries, 'an array');
  const log: InputLog = { ticks: [], inputs: [] };
  try {
    for (const entry of entries) {
      const index = log.ticks.length;
      if (!isObject(entry)) throw wrong(`${name}[${index}]`, entry, 'an object');
      if (!isTick(entry[key])) throw wrong(`${name}[${index}].${key}`, entry[key], TICK);
      log.inputs.push(inputOf(entry));
      log.ticks.push(entry[key]);
    }
  } catch (error) {
    throw badValue(`${name}[${log.ticks.length}]`, error);
  }
  const tickAt = (index: number) => log.ticks[index] as number;
  if (log.ticks.every((tick, index) => index === 0 || tick >= tickAt(index - 1))) return log;
  // The sort is stable, so the inputs of one tick keep their order.
  const order = [...log.ticks.keys()].sort((a, b) => tickAt(a) - tickAt(b));
  return { ticks: order.map(tickAt), inputs: order.map((index) => log.inputs[index] as Json) };
}
