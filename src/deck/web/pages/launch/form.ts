// The form holds what was typed, and only the job reads it.
import { splitWords } from '../../../../game/words.js';
import { type Flags, type Kind, type Launch, takesFlag } from '../../../launch.js';

/** A name that is absent takes its default. */
export type FieldTexts = ReadonlyMap<string, string>;

export interface Form {
  kind: Kind;
  scenario: string;
  /** The words are the options, the limits, `seed`, `total` and `concurrent`. */
  words: FieldTexts;
  /** These words apply to side A of a comparison alone. */
  base: FieldTexts;
  vary: FieldTexts;
  /** The flags of other kinds are kept, so that they come back with their kind. */
  flags: Flags;
}

export interface FormProps {
  form: Form;
  change(changes: Partial<Form>): void;
}

export const FIRST_LAUNCH: Launch = { kind: 'plan', words: ['total=100'], flags: {} };
const BASE = 'base.';
const UNUSED_WORDS: Partial<Record<Kind, string[]>> = {
  run: ['total', 'concurrent'],
  exploration: ['total'],
};

export function withText(typed: FieldTexts, name: string, text: string | undefined): FieldTexts {
  const next = new Map(typed);
  if (text === undefined) next.delete(name);
  else next.set(name, text);
  return next;
}

export function toWords(typed: Iterable<[string, string]>, prefix = ''): string[] {
  return Array.from(typed, ([name, text]) => `${prefix}${name}=${text}`);
}

export const isVaried = ({ kind, vary }: Form, name: string) => kind === 'sweep' && vary.has(name);

export function launchOf(form: Form): Launch {
  const { kind, scenario } = form;
  const applies = ([name]: [string, string]) =>
    !isVaried(form, name) && !UNUSED_WORDS[kind]?.includes(name);
  const require = form.flags.require?.map((gate) => gate.trim()).filter(Boolean);
  const flags = Object.entries({ ...form.flags, require, vary: toWords(form.vary) }).filter(
    ([name, value]) => takesFlag(kind, name) && (Array.isArray(value) ? value.length > 0 : value),
  );
  return {
    kind,
    words: [
      scenario,
      ...toWords([...form.words].filter(applies)),
      ...(kind === 'comparison' ? toWords(form.base, BASE) : []),
    ],
    flags: Object.fromEntries(flags),
  };
}

/** The order in which the fields were filled does not count. */
export function isSameLaunch(a: Launch, b: Launch): boolean {
  const spell = (launch: Launch) => {
    const { kind, words, flags } = launchOf(formOf(launch));
    return JSON.stringify([kind, words.toSorted(), Object.entries(flags).toSorted()]);
  };
  return spell(a) === spell(b);
}

/** Unlike a launch, this text also holds the fields of the other kinds. */
export function formToText(form: Form): string {
  return JSON.stringify(form, (_, value) => (value instanceof Map ? [...value] : value));
}

export function formFromText(text: string): Form {
  const { words, base, vary, ...rest } = JSON.parse(text);
  return { ...rest, words: new Map(words), base: new Map(base), vary: new Map(vary) };
}

/** A takes B's value unless it has its own, so B's field is then the one to mend. */
export function fieldAtFault({ base }: Form, field: string | undefined): string | undefined {
  const name = field?.startsWith(BASE) ? field.slice(BASE.length) : undefined;
  return name === undefined || base.has(name) ? field : name;
}

export function formOf({ kind, words, flags: { vary = [], ...flags } }: Launch): Form {
  const all = splitWords(words);
  const scenario = all.find(({ value }) => value === undefined);
  const pairs = all
    .filter((word) => word !== scenario)
    .map(({ name, value = 'true' }) => [name, value] as const);
  const forBase = pairs.filter(([name]) => name.startsWith(BASE));
  return {
    kind,
    scenario: scenario?.name ?? '',
    words: new Map(pairs.filter((pair) => !forBase.includes(pair))),
    base: new Map(forBase.map(([name, text]) => [name.slice(BASE.length), text])),
    vary: new Map(splitWords(vary).map(({ name, value = 'false,true' }) => [name, value])),
    flags,
  };
}
