// A path names values of a saved state. Its steps are keys, `*` for any key, or `id=7` for the item with that id.
import { descend, type Ignore } from './ignore.js';
import { fieldsOf, isContainer, joinPath } from './walk.js';

export interface Selected {
  path: string;
  value: unknown;
  /** These paths of `ignore` lie under the value. */
  ignore: Ignore | undefined;
}

export const stepsOf = (path: string) => (path === '' ? [] : path.split('.'));

const isList = (value: object) => Array.isArray(value) || ArrayBuffer.isView(value);
const isKeyed = (value: object) => value instanceof Map || value instanceof Set;

/** Like `encode`, this calls `toJSON`. */
function containerOf(value: unknown): object | undefined {
  if (!isContainer(value)) return undefined;
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON !== 'function' || isList(value) || isKeyed(value)) return value;
  const json: unknown = toJSON.call(value);
  return isContainer(json) ? json : undefined;
}

export function childrenOf(value: unknown): Map<string, unknown> {
  const container = containerOf(value);
  if (!container) return new Map();
  const children = fieldsOf(container);
  if (!isKeyed(container))
    for (const [key, child] of Object.entries(container)) children.set(key, child);
  for (const [key, child] of children) if (child === undefined) children.delete(key);
  return children;
}

/** Gives the child with its own key. The usual cases need no list of all children. */
function childAt(value: unknown, step: string): [key: string, child: unknown] | undefined {
  const container = containerOf(value);
  if (!container) return undefined;
  let child: unknown;
  if (container instanceof Map) child = container.get(step);
  else if (Object.prototype.propertyIsEnumerable.call(container, step))
    child = Reflect.get(container, step);
  else if (step === 'length' && isList(container)) child = Reflect.get(container, step);
  if (child === undefined && (isKeyed(container) || step.startsWith('#')))
    child = fieldsOf(container).get(step);
  if (child !== undefined) return [step, child];
  if (!step.startsWith('id=')) return undefined;
  return [...childrenOf(container)].find(([, item]) => idOf(item) === step.slice(3));
}

export function idOf(item: unknown): string | undefined {
  const id = isContainer(item) ? (item as { id?: unknown }).id : undefined;
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}

/** Finds the values at a path, and leaves out what `ignore` names. */
export function select(root: unknown, path: string, ignore?: Ignore): Selected[] {
  const steps = stepsOf(path);
  const found: Selected[] = [];
  const visit = (at: Selected, index: number): void => {
    if (at.ignore?.whole) return;
    if (index === steps.length) return void found.push(at);
    const enter = (name: string, [key, value]: [string, unknown], next: number) =>
      visit({ path: joinPath(at.path, name), value, ignore: descend(at.ignore, key) }, next);
    if (steps[index] === '*') {
      for (const child of childrenOf(at.value)) enter(child[0], child, index + 1);
      return;
    }
    // A key may have dots of its own.
    for (let end = index + 1, before = found.length; end <= steps.length; end++) {
      const name = steps.slice(index, end).join('.');
      const child = childAt(at.value, name);
      if (child) enter(name, child, end);
      if (found.length > before) return;
    }
  };
  visit({ path: '', value: root, ignore }, 0);
  return found;
}

/** Gives the values of a state level by level, until it has given `most`. */
export function* breadthFirst(
  root: unknown,
  ignore: Ignore | undefined,
  most: number,
): Generator<Selected & { key: string; parent?: Selected }> {
  const queue: (Selected & { key: string; parent?: Selected })[] = [
    { path: '', key: '', value: root, ignore },
  ];
  for (const parent of queue) {
    yield parent;
    if (queue.length >= most || ArrayBuffer.isView(parent.value)) continue;
    for (const [key, value] of childrenOf(parent.value)) {
      const inner = descend(parent.ignore, key);
      if (!inner?.whole && queue.length < most)
        queue.push({ path: joinPath(parent.path, key), key, value, ignore: inner, parent });
    }
  }
}
