// The command's flags, the Deck and `runback/node` all check a job's options by these rules.
// The words of a setup are checked in the worker, which alone knows the game's options.

import { usageError } from '../errors.js';
import { STOP_AT } from '../formats/exploration-record.js';
import { KEEP_CHOICES } from '../formats/plan-record.js';
import { SYMPTOM_KINDS } from '../formats/symptom.js';
import { didYouMean } from '../game/nearest.js';
import { MAX_SEED } from '../game/words.js';
import { FINDING_KINDS } from '../motion/finding.js';
import { describeValue, isObject } from '../state/json.js';

export interface Rule {
  /** This text ends the sentence "It takes ...". */
  takes: string;
  fits(value: unknown): boolean;
  choices?: readonly string[];
  required?: boolean;
}

const isText = (value: unknown): value is string => typeof value === 'string';
const isList = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

const number = (takes: string, fits: (value: number) => boolean): Rule => ({
  takes,
  fits: (value) => typeof value === 'number' && fits(value),
});

const whole = (min: number, max = Infinity) =>
  number(
    max === Infinity ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`,
    (value) => Number.isSafeInteger(value) && value >= min && value <= max,
  );

export const oneOf = (choices: readonly string[]): Rule => ({
  takes: choices.join(', '),
  fits: (value) => choices.includes(value as string),
  choices,
});

export const required = (rule: Rule): Rule => ({ ...rule, required: true });

export const RULES = {
  text: { takes: 'a text', fits: isText },
  texts: { takes: 'a list of texts', fits: isList },
  gates: { takes: 'a list of gates', fits: (value) => isText(value) || isList(value) },
  id: { takes: 'an id, the start of one, or "last"', fits: isText },
  agent: { takes: "an agent's id", fits: (it) => isText(it) || typeof it === 'number' },
  file: { takes: 'the name of a file', fits: (value) => isText(value) && value !== '' },
  folder: { takes: 'the name of a folder', fits: (value) => isText(value) && value !== '' },
  cases: {
    takes: 'a list of files or folders',
    fits: (value) => isList(value) && value.length > 0,
  },
  files: { takes: 'a list of files to import', fits: (value) => isList(value) && value.length > 0 },
  host: {
    takes: 'an address, such as 127.0.0.1',
    fits: (value) => isText(value) && value.trim() !== '',
  },
  boolean: { takes: 'true or false', fits: (value) => typeof value === 'boolean' },
  object: { takes: 'an object', fits: isObject },
  motion: {
    takes: 'true, false or thresholds',
    fits: (it) => typeof it === 'boolean' || isObject(it),
  },
  vary: { takes: 'a list of texts, or values by name', fits: (it) => isList(it) || isObject(it) },
  viewed: { takes: 'a run or a snapshot file', fits: (it) => isText(it) || isObject(it) },
  callback: { takes: 'a function', fits: (value) => typeof value === 'function' },
  signal: { takes: 'an AbortSignal', fits: (value) => value instanceof AbortSignal },
  /** The job reads it as it reads the command's word or flag. */
  asWord: { takes: 'a value', fits: () => true },
  number: number('a number', Number.isFinite),
  amount: number('a number, 0 or more', (value) => value >= 0),
  pace: number('a number above 0, such as 1 for real time', (it) => it > 0 && it < Infinity),
  share: number('a number above 0 and below 1, such as 0.05', (it) => it > 0 && it < 1),
  tick: whole(0),
  offset: whole(0),
  limit: whole(1),
  port: whole(0, 65_535),
  sample: whole(1, MAX_SEED),
  keep: oneOf(KEEP_CHOICES),
  stopAt: oneOf(STOP_AT),
  finding: oneOf(FINDING_KINDS),
  symptom: oneOf(SYMPTOM_KINDS),
} satisfies Record<string, Rule>;

/** Gives what to tell the user, if the value does not fit. */
export function refusalOf({ takes, fits, choices }: Rule, value: unknown): string | undefined {
  if (fits(value)) return undefined;
  return `It takes ${takes}. ${choices && isText(value) ? didYouMean(value, choices) : ''}`.trim();
}

/** An option that is `undefined` counts as left out. */
export function checkValues(options: object, rules: Record<string, Rule>): void {
  for (const [name, rule] of Object.entries(rules)) {
    const value = (options as Record<string, unknown>)[name];
    const refusal = (value !== undefined || rule.required) && refusalOf(rule, value);
    if (!refusal) continue;
    throw usageError(
      `${name} is ${value === undefined ? 'missing' : describeValue(value)}. ${refusal}`,
    );
  }
}
