import { didYouMean } from '../../../game/nearest.js';
import type { PageInput } from '../../../game/page-contract.js';
import { ContractError } from '../../../play/hook-results.js';
import { isObject } from '../../../state/json.js';
import { KEY_NAMES, keyNamed } from './keys.js';

const isText = (value: unknown) => typeof value === 'string';
const isDown = (value: unknown) => value === undefined || typeof value === 'boolean';
const isPoint = (value: unknown) =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

const SHAPES: Record<string, (value: unknown) => boolean>[] = [
  { key: isText, down: isDown },
  { click: isText },
  { pointer: isPoint, down: isDown },
  { type: isText, into: isText },
];

export function badInput(input: unknown, problem: string): ContractError {
  return new ContractError(`the input ${JSON.stringify(input).slice(0, 200)} ${problem}`.trim());
}

export function checkInput(input: unknown): PageInput {
  const fits = (shape: (typeof SHAPES)[0]) =>
    isObject(input) &&
    Object.keys({ ...shape, ...input }).every((name) => shape[name]?.(input[name]));
  if (!SHAPES.some(fits)) {
    throw badInput(
      input,
      'is none of { key, down? }, { click: selector }, { pointer: [x, y], down? } and { type: text, into: selector }',
    );
  }
  const checked = input as PageInput;
  if ('key' in checked && !keyNamed(checked.key)) {
    const advice =
      didYouMean(checked.key, KEY_NAMES) || 'Write one as "ArrowLeft", "a" or "Space".';
    throw badInput(input, `names no key. ${advice}`);
  }
  return checked;
}

export function elementOf(input: PageInput, selector: string): HTMLElement {
  let element: HTMLElement | null;
  try {
    element = document.querySelector(selector);
  } catch {
    throw badInput(input, 'has no valid CSS selector');
  }
  if (element) return element;
  throw badInput(
    input,
    'has a selector that matches nothing in the page. Give it only while its element is there',
  );
}
