// Reads a game's options through the game's own copy of zod, which is never imported here.
import { fileError, usageError } from '../errors.js';
import { hash } from '../state/hash.js';
import { copyJson, isObject, type Json, tryParseJson, ValueError } from '../state/json.js';
import type { Game, Options } from './contract.js';
import { describeIssues, PLAIN_WORDING, sentence } from './issue-wording.js';
import { didYouMean, matchName } from './nearest.js';
import { cannotBe, parseNumber, splitList } from './words.js';

interface Issue {
  path: PropertyKey[];
  message: string;
  /** An enum or literal allows these values. */
  values?: unknown[];
  /** Unlike `message`, a game cannot reword the expected type. */
  expected?: string;
  /** A union has one list for each member. */
  errors?: Issue[][];
  code: string;
}

export interface Schema {
  _zod: { def: { shape?: Record<string, Schema>; in?: Schema } };
  safeParse(
    value: unknown,
    wording?: typeof PLAIN_WORDING,
  ): { success: true; data: unknown } | { success: false; error: { issues: Issue[] } };
}

/** Returns `undefined` if `options` is not a zod 4 object. */
export function optionFields(options: unknown): Record<string, Schema> | undefined {
  const def = (options as Partial<Schema> | null | undefined)?._zod?.def;
  return def?.in ? optionFields(def.in) : def?.shape;
}

/** A switch is set by its bare name. A coerced number accepts `true` too, but as 1. */
export function isSwitch(field: Schema): boolean {
  const result = field.safeParse(true);
  return result.success && result.data === true;
}

/** A bad default is the adapter's mistake, and must not read as one in the typed words. */
export function checkDefaults(game: Game, scenario: string, defaults: Partial<Options> = {}): void {
  for (const [name, value] of Object.entries(defaults)) {
    const result = optionFields(game.options)?.[name]?.safeParse(value);
    if (result?.success === false) {
      const why = sentence(result.error.issues[0]?.message ?? 'Invalid input');
      throw fileError(
        `The game's scenarios.${scenario}.defaults.${name} does not fit its option. ${why}`,
      );
    }
  }
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

/** Returns the first reading of a word's text that the option accepts. */
export function readOptionValue(name: string, text: string, field: Schema): unknown {
  const refusals: Issue[][] = [];
  for (const reading of readingsOf(text)) {
    const result = field.safeParse(reading, PLAIN_WORDING);
    if (result.success) return reading;
    const issues = leaves(result.error.issues);
    const recased = recase(reading, allowedTexts(issues));
    if (field.safeParse(recased).success) return recased;
    refusals.push(issues);
  }
  const why = explain(text, refusals);
  throw usageError(`${name}=${text} is refused. ${why}`, name, `${cannotBe(name, text)} ${why}`);
}

function readingsOf(text: string): unknown[] {
  const word = text.trim().toLowerCase();
  const items = splitList(text);
  const readings = [
    parseNumber(text),
    BOOLEANS.get(word),
    text,
    word === 'null' ? null : undefined,
    /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined,
    items.map((item) => parseNumber(item) ?? item),
    items,
  ];
  return readings.filter((reading) => reading !== undefined);
}

/** zod also checks the length of a text that should have been a list, which would mislead. */
function leaves(issues: Issue[]): Issue[] {
  const isMistyped = ({ code }: Issue) => code === 'invalid_type';
  const mistyped = new Set(issues.filter(isMistyped).map(({ path }) => path.join()));
  return issues
    .filter((issue) => isMistyped(issue) || !mistyped.has(issue.path.join()))
    .flatMap((issue) =>
      issue.errors?.length
        ? issue.errors.flatMap(leaves).map((it) => ({ ...it, path: [...issue.path, ...it.path] }))
        : issue,
    );
}

function allowedTexts(issues: Issue[]): string[] {
  const values = issues.flatMap((issue) => issue.values ?? []);
  return [...new Set(values.filter((value) => typeof value === 'string'))];
}

function recase(reading: unknown, allowed: string[]): unknown {
  if (Array.isArray(reading)) return reading.map((item) => recase(item, allowed));
  return typeof reading === 'string' ? (matchName(reading, allowed) ?? reading) : reading;
}

/** A complaint about the value says more than one about the type of a reading that we guessed. */
function explain(text: string, refusals: Issue[][]): string {
  const issues = refusals.flat();
  const specific = issues.find((issue) => issue.code !== 'invalid_type' && !issue.values);
  if (specific) return describeIssues([specific]);
  const allowed = allowedTexts(issues);
  // The reading that got furthest into the value is the one that was meant.
  const deepestFirst = issues.toSorted((a, b) => b.path.length - a.path.length);
  if (allowed.length === 0) return describeIssues(deepestFirst);
  const wrong = splitList(text).find((item) => !matchName(item, allowed)) ?? text;
  const orNumber = issues.some((issue) => issue.expected === 'number' || issue.expected === 'int');
  const choices = `${orNumber ? 'a whole number or ' : ''}${allowed.join(', ')}`;
  return `It takes ${choices}. ${didYouMean(wrong, allowed)}`;
}

/** Fills in defaults, and holds the schema to its side of the contract. */
export function parseOptions(game: Game, given: Record<string, unknown>): Options {
  const schema = game.options as Schema | undefined;
  if (!schema) return {};
  const parsed = schema.safeParse(given, PLAIN_WORDING);
  if (!parsed.success) {
    const { issues } = parsed.error;
    const describe = (advise: (name: string) => string) =>
      issues.map((issue) => describeIssue(issue, given, advise)).join(' ');
    throw usageError(
      describe((name) => `Add ${name}=VALUE.`),
      issues[0]?.path[0]?.toString(),
      describe(() => 'Give it a value.'),
    );
  }
  const options = asJson(parsed.data);
  const again = schema.safeParse(asJson(options));
  if (!isObject(options) || !again.success || hash(asJson(again.data)) !== hash(options)) {
    throw fileError(
      "The game's options change when their result is parsed again, so a run could not be " +
        'repeated. Move the transform from `options` into create().',
    );
  }
  return options;
}

function describeIssue(
  issue: Issue,
  given: Record<string, unknown>,
  advise: (name: string) => string,
): string {
  const name = issue.path.map(String).join('.');
  if (name === '') return sentence(issue.message);
  if (issue.code !== 'custom' && issue.path.length === 1 && given[name] === undefined) {
    return `The option ${name} has no default. ${advise(name)}`;
  }
  return `The option ${name} is refused. ${sentence(issue.message)}`;
}

function asJson(options: unknown): Json {
  try {
    return copyJson(options);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw fileError(`The game's options must parse to JSON, but hold ${error.describe()}.`);
  }
}
