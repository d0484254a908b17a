// This file turns what is typed after `--vary` into the values of each option.
import { RunbackError, usageError } from '../../errors.js';
import { LIMIT_NAMES } from '../../game/limits.js';
import { didYouMean, matchName } from '../../game/nearest.js';
import type { Request } from '../../game/request.js';
import { COUNT_WORDS, splitList, splitWords } from '../../game/words.js';
import type { Json } from '../../state/json.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { spellWord } from '../scenarios.js';

const MAX_CELLS = 1000;

/** This is either as typed on the command line, or the values of each option. */
export type Vary = string[] | Record<string, Json[]>;

/** Text is read as the option's word would be. A value is taken as it is. */
export type Choice = { text: string } | { value: Json };

export interface Axis<Item = Choice> {
  name: string;
  items: Item[];
}

export type TypedAxis = Axis<Choice | { menu: string }>;

const EXAMPLE = 'such as --vary level=18,20,22, --vary level=18..24:2 or --vary ilvl=@gear';

/** Parsing needs no game, so a mistake is refused before one is built. */
export function parseVary(vary: Vary = []): TypedAxis[] {
  const axes = Array.isArray(vary)
    ? vary.map(parseAxis)
    : Object.entries(vary).map(([name, values]) => {
        if (!Array.isArray(values)) throw usageError(`vary.${name} takes a list of values.`);
        return { name, items: values.map((value) => ({ value })) };
      });
  if (axes.length === 0) {
    throw usageError(
      `A sweep needs something to vary, ${EXAMPLE}.`,
      '--vary',
      'A sweep needs something to vary. Pick an option or a limit.',
    );
  }
  const bad = axes.find(({ name, items }) => name === '' || items.length === 0);
  if (bad) {
    throw usageError(
      `--vary ${bad.name}= needs a name and values, ${EXAMPLE}.`,
      bad.name,
      `${bad.name} needs values, such as 18,20,22. Give some, or remove it.`,
    );
  }
  checkSize(axes);
  return axes;
}

function parseAxis(typed: string): TypedAxis {
  const [{ name, value } = { name: '' }] = splitWords([typed]);
  if (value === undefined) return { name, items: [{ value: false }, { value: true }] };
  if (/^\s*[[{"]/.test(value)) {
    try {
      return { name, items: (JSON.parse(`[${value}]`) as Json[]).map((it) => ({ value: it })) };
    } catch {
      throw usageError(
        `--vary ${typed} is not JSON values with commas between them.`,
        name,
        `The values of ${name} must be JSON, with commas between them.`,
      );
    }
  }
  const items = splitList(value).flatMap((item): TypedAxis['items'] =>
    item.startsWith('@')
      ? [{ menu: item.slice(1) }]
      : (expandRange(name, item) ?? [item]).map((text) => ({ text })),
  );
  return { name, items };
}

const DECIMAL = String.raw`\s*([+-]?(?:\d+(?:\.\d+)?|\.\d+))\s*`;
const RANGE = new RegExp(String.raw`^${DECIMAL}\.\.(?!\.)${DECIMAL}(?::${DECIMAL})?$`);

/** Counts in whole units of the last decimal place, so that 0.1..0.3:0.1 ends on 0.3. */
function expandRange(name: string, text: string): string[] | undefined {
  const refuse = (why: string) => usageError(`The range ${text} is refused: ${why}.`, name);
  const [, from, to, by = '1'] = RANGE.exec(text) ?? [];
  if (from === undefined || to === undefined) {
    if (!/^[\d.+-]+\.\.[\d.:+e-]*$/.test(text)) return undefined;
    throw refuse('write it as FROM..TO or FROM..TO:STEP, such as 18..24:2');
  }
  const parts = [from, to, by];
  const places = Math.max(...parts.map((part) => part.split('.')[1]?.length ?? 0));
  const units = parts.map((part) => Number(`${part}e${places}`));
  const [first, last, step] = units as [number, number, number];
  if (last < first) throw refuse(`it runs backward. Write ${to}..${from}`);
  if (step <= 0) throw refuse('its step must be over 0');
  if (!units.every(Number.isSafeInteger)) throw refuse('its numbers have too many digits');
  const length = Math.floor((last - first) / step) + 1;
  if (length > MAX_CELLS) {
    throw refuse(
      `it has ${length} values, and a sweep has up to ${MAX_CELLS} cells. Take a larger step`,
    );
  }
  return Array.from({ length }, (_, index) => String(Number(`${first + index * step}e-${places}`)));
}

function checkSize(axes: Axis<unknown>[]): void {
  const sizes = axes.map(({ items }) => items.length);
  if (sizes.reduce((product, size) => product * size, 1) <= MAX_CELLS) return;
  throw usageError(
    `${sizes.join(' × ')} values are too many: a sweep has up to ${MAX_CELLS} cells. Vary fewer.`,
    '--vary',
  );
}

/** Gives each name as the game spells it, and puts a menu's values in its place. */
export async function resolveAxes(
  worker: WorkerClient,
  typed: TypedAxis[],
  request: Request,
): Promise<Axis[]> {
  const { options, scenarios } = await worker.call('describe', null, {});
  const known = [...Object.keys(options), ...LIMIT_NAMES];
  const words = splitWords(request.words ?? []);
  const scenarioNames = scenarios.map(({ name }) => name);
  const given = [
    ...words
      .filter(({ name, value }) => value !== undefined || !matchName(name, scenarioNames))
      .map(({ name }) => matchName(name, known)),
    ...Object.keys({ ...request.options, ...request.limits }),
  ];
  const forMenus: Request = {
    scenario: request.scenario,
    options: request.options,
    words: words.filter(({ name }) => !matchName(name, COUNT_WORDS)).map(spellWord),
  };
  const axes: Axis[] = [];
  for (const axis of typed) {
    const name = matchName(axis.name, known);
    if (name === undefined) {
      const inForm = `${worker.game.name} has no option "${axis.name}" to vary. Remove it.`;
      throw usageError(cannotVary(axis.name, known), axis.name, inForm);
    }
    if (given.includes(name)) throw usageError(`${name} is both given and varied. Keep one.`);
    if (axes.some((other) => other.name === name)) {
      throw usageError(`${name} is varied twice. Put all its values in one --vary.`);
    }
    const items: Choice[] = [];
    for (const item of axis.items) {
      items.push(
        ...('menu' in item ? await menuValues(worker, name, item.menu, forMenus) : [item]),
      );
    }
    axes.push({ name, items });
  }
  checkSize(axes);
  return axes;
}

function cannotVary(name: string, known: string[]): string {
  if (matchName(name, COUNT_WORDS)) {
    return `${name} cannot be varied: every cell plays the same seeds. Give it as a word, ${name}=N.`;
  }
  if (matchName(name, ['scenario'])) {
    return 'A sweep plays one scenario. For several, use `runback plan start a,b` or `all`.';
  }
  return `--vary names "${name}", which is not an option or a limit. ${didYouMean(name, known)}`;
}

async function menuValues(worker: WorkerClient, name: string, typed: string, request: Request) {
  const { menu, option, choices } = await worker.call('menu', typed, request).catch((error) => {
    throw error instanceof RunbackError ? error.prefixed('', error.form?.field ?? name) : error;
  });
  if (option !== name) {
    throw usageError(
      `The menu ${menu} is for ${option}, not ${name}. Write --vary ${option}=@${menu}.`,
      name,
      `The menu ${menu} is for ${option}, not ${name}.`,
    );
  }
  if (choices.length === 0) {
    throw usageError(
      `The menu ${menu} is empty for these words. List the values of ${name}.`,
      name,
      `The menu ${menu} is empty for this scenario and these options. List the values of ${name}.`,
    );
  }
  // Two labels may stand for one value.
  return [...new Map(choices.map(({ value }) => [JSON.stringify(value), { value }])).values()];
}
