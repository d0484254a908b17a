// What a game can leave outside its own modules: on built-in objects, and on the process.
type Owner = Record<string | symbol, unknown>;

const TYPES = [Object, Function, Array, String, Number, Boolean, Map, Set, Promise, RegExp, Error];

/** The own properties of one object, as they were before any game ran. */
class Original {
  private readonly owner: Owner;
  private readonly descriptors: PropertyDescriptorMap;
  private readonly keyCount: number;
  private readonly dataKeys: (string | symbol)[];
  private readonly values: unknown[];

  constructor(owner: object) {
    this.owner = owner as Owner;
    this.descriptors = Object.getOwnPropertyDescriptors(owner);
    const keys = Reflect.ownKeys(owner);
    this.keyCount = keys.length;
    // Node's getters on `globalThis` load a module when read, and then replace themselves.
    this.dataKeys = keys.filter((key) => this.descriptors[key]?.writable);
    this.values = this.dataKeys.map((key) => this.owner[key]);
  }

  restore(): void {
    const { owner, dataKeys, values, descriptors } = this;
    for (let index = 0; index < dataKeys.length; index++) {
      const key = dataKeys[index] as string;
      if (owner[key] !== values[index])
        Reflect.defineProperty(owner, key, descriptors[key] as PropertyDescriptor);
    }
    const keys = Reflect.ownKeys(owner);
    if (keys.length === this.keyCount) return;
    for (const key of keys)
      if (!Object.hasOwn(descriptors, key)) Reflect.deleteProperty(owner, key);
  }
}

/** Remembers the built-ins and the process as they are now. The result puts them back. */
export function rememberSharedState(): () => void {
  const owners = new Set<object>([
    ...[globalThis, Math, JSON, Date, Date.prototype, console, performance],
    ...TYPES.flatMap((type) => [type, type.prototype]),
  ]);
  keepRemovable(owners);
  const restorers = [rememberEnvironment(), rememberListeners()];
  const originals = Array.from(owners, (owner) => new Original(owner));
  return () => {
    for (const original of originals) original.restore();
    for (const restore of restorers) restore();
  };
}

/** A property that could not be removed would make the next evaluation of its module throw. */
function keepRemovable(owners: Set<object>): void {
  const { defineProperty, defineProperties } = Object;
  const removable = (owner: object, key: PropertyKey, descriptor: PropertyDescriptor) =>
    Object.getOwnPropertyDescriptor(owner, key)?.configurable === false
      ? descriptor
      : { ...descriptor, configurable: true };
  Object.defineProperty = (owner, key, descriptor) =>
    defineProperty(
      owner,
      key,
      owners.has(owner as object) ? removable(owner as object, key, descriptor) : descriptor,
    );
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
