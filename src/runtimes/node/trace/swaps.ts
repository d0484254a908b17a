// Each function notes what a write is about to replace. Calling its result takes the write back, or makes it again.

export type Collection = unknown[] | Map<unknown, unknown> | Set<unknown> | Int8Array;
export type Fields = Record<string, unknown>;

export function swapField(object: Fields, key: string): () => void {
  let held = object[key];
  return () => {
    if (!Object.hasOwn(object, key)) return;
    const now = object[key];
    Reflect.set(object, key, held);
    held = now;
  };
}

export function swapPresence(object: Fields, key: string): () => void {
  let held: PropertyDescriptor | undefined;
  return () => {
    const now = Object.getOwnPropertyDescriptor(object, key);
    if (held) Reflect.defineProperty(object, key, held);
    else Reflect.deleteProperty(object, key);
    held = now;
  };
}

export function swapEntry(map: Map<unknown, unknown>, key: unknown): () => void {
  let held = map.get(key);
  return () => {
    const now = map.get(key);
    map.set(key, held);
    held = now;
  };
}

export function swapTail(items: unknown[]): () => void {
  const { length } = items;
  let held: unknown[] = [];
  return () => {
    const now = items.splice(length);
    for (const item of held) items.push(item);
    held = now;
  };
}

export function swapContents(collection: Collection): () => void {
  const copy = (): unknown[] => (Array.isArray(collection) ? collection.slice() : [...collection]);
  let held = copy();
  return () => {
    const items = held;
    held = copy();
    if (Array.isArray(collection)) {
      collection.length = 0;
      Object.assign(collection, items).length = items.length;
    } else if (collection instanceof Map) {
      collection.clear();
      for (const [key, item] of items as [unknown, unknown][]) collection.set(key, item);
    } else if (collection instanceof Set) {
      collection.clear();
      for (const item of items) collection.add(item);
    } else collection.set(items as number[]);
  };
}
