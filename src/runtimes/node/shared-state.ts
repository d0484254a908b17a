// What a game can leave outside its own modules: on built-in objects, and on the process.
type PropertyOwner = Record<string | symbol, unknown>;

const TYPES = [Object, Function, Array, String, Number, Boolean, Map, Set, Promise, RegExp, Error];

/** The own properties of one object, as they were before any game ran. */
class OriginalProperties {
  private readonly owner: PropertyOwner;
  private readonly descriptors: PropertyDescriptorMap;
  private readonly assignedCount: number;
  private readonly dataKeys: (string | symbol)[];
  private readonly values: unknown[];

  constructor(owner: object) {
    this.owner = owner as PropertyOwner;
    this.descriptors = Object.getOwnPropertyDescriptors(owner);
    const keys = Reflect.ownKeys(owner);
    this.assignedCount = countAssigned(owner);
    // Node's getters on `globalThis` load a module when read, and then replace themselves.
    this.dataKeys = keys.filter((key) => this.descriptors[key]?.writable);
    this.values = this.dataKeys.map((key) => this.owner[key]);
  }

  /** `redefined` says that a key may have been added which is not enumerable. */
  restore(redefined: boolean): void {
    const { owner, dataKeys, values, descriptors } = this;
    for (let index = 0; index < dataKeys.length; index++) {
      const key = dataKeys[index] as string;
      if (owner[key] !== values[index])
        Reflect.defineProperty(owner, key, descriptors[key] as PropertyDescriptor);
    }
    if (!redefined && countAssigned(owner) === this.assignedCount) return;
    for (const key of Reflect.ownKeys(owner))
      if (!Object.hasOwn(descriptors, key)) Reflect.deleteProperty(owner, key);
  }
}

/** Counts the keys that an assignment can add, in a quarter of the time that listing all would take. */
function countAssigned(owner: object): number {
  return Object.keys(owner).length + Object.getOwnPropertySymbols(owner).length;
}

/** Remembers the built-ins and the process as they are now. The result puts them back. */
export function rememberSharedState(): () => void {
  const owners = new Set<object>([
    ...[globalThis, Math, JSON, Date, Date.prototype, console, performance],
    ...TYPES.flatMap((type) => [type, type.prototype]),
  ]);
  let redefined = false;
  watchDefinitions(owners, () => {
    redefined = true;
  });
  const restorers = [rememberEnvironment(), rememberListeners()];
  const originals = Array.from(owners, (owner) => new OriginalProperties(owner));
  return () => {
    for (const original of originals) original.restore(redefined);
    redefined = false;
    for (const restore of restorers) restore();
  };
}

/** Keeps each such property removable, or the next evaluation of its module would throw. */
function watchDefinitions(owners: Set<object>, onDefine: () => void): void {
  const { defineProperty, defineProperties } = Object;
  const tryDefine = Reflect.defineProperty;
  const watched = (owner: unknown, key: PropertyKey, descriptor: PropertyDescriptor) => {
    if (!owners.has(owner as object)) return descriptor;
    onDefine();
    const isFixed = Object.getOwnPropertyDescriptor(owner, key)?.configurable === false;
    return isFixed ? descriptor : { ...descriptor, configurable: true };
  };
  Object.defineProperty = (owner, key, descriptor) =>
    defineProperty(owner, key, watched(owner, key, descriptor));
  Reflect.defineProperty = (owner, key, descriptor) =>
    tryDefine(owner, key, watched(owner, key, descriptor));
  Object.defineProperties = (owner, descriptors) => {
    if (!owners.has(owner as object)) return defineProperties(owner, descriptors);
    for (const key of Reflect.ownKeys(descriptors))
      Object.defineProperty(owner, key, descriptors[key] as PropertyDescriptor);
    return owner;
  };
}

/** Listing the real environment is slow, so only the variables that were set are put back. */
function rememberEnvironment(): () => void {
  const { env } = process;
  const before = new Map<string, string | undefined>();
  const remember = (name: string) => before.has(name) || before.set(name, env[name]);
  const watched = new Proxy(env, {
    set: (_env, name: string, value) => remember(name) && Reflect.set(env, name, value),
    deleteProperty: (_env, name: string) => remember(name) && Reflect.deleteProperty(env, name),
  });
  process.env = watched;
  return () => {
    process.env = watched;
    for (const [name, value] of before) {
      if (value === undefined) delete env[name];
      else env[name] = value;
    }
    before.clear();
  };
}

function rememberListeners(): () => void {
  const added: [event: string, listener: () => void][] = [];
  process.on('newListener', (event, listener) => added.push([event as string, listener]));
  return () => {
    for (const [event, listener] of added.splice(0)) process.off(event, listener);
  };
}
