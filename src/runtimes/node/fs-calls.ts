// Lets one function see, and redirect, the paths that are given to `node:fs`.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** What a call does with a path. `tree` lists a folder and all below it. */
export type Access = 'read' | 'list' | 'tree' | 'write';

/** Gives the path to use in place of this one, or undefined to leave it. */
type Redirect = (path: string, access: Access) => string | undefined;

const each = (names: string, ...access: Access[]) =>
  names.split(' ').map((name): [string, Access[]] => [name, access]);

/** Each function, with what it does to its leading arguments. Streams go through `open`. */
const CALLS = [
  ...each('access exists lstat openAsBlob readFile readlink realpath stat open', 'read'),
  ...each('opendir readdir', 'list'),
  ...each('appendFile chmod mkdir mkdtemp rm rmdir truncate unlink utimes writeFile', 'write'),
  ...each('copyFile link symlink', 'read', 'write'),
  ...each('cp', 'tree', 'write'),
  ...each('rename', 'write', 'write'),
];

const READ_ONLY_FLAGS: unknown[] = [undefined, 'r', 'rs', 'sr', fs.constants.O_RDONLY];

/** The module's own object is changed, so that an external package is covered too. */
export function redirectFsCalls(redirect: Redirect): void {
  for (const [name, accesses] of CALLS) {
    const apply = (real: (...args: unknown[]) => unknown, self: unknown, args: unknown[]) => {
      for (const [index, access] of accesses.entries()) {
        const path = pathOf(args[index]);
        if (path === undefined) continue;
        for (const actual of actualAccess(name, access, args[1]))
          args[index] = redirect(path, actual) ?? args[index];
      }
      return real.apply(self, args);
    };
    for (const [owner, key] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as const) {
      const real = Reflect.get(owner, key);
      // A proxy keeps what hangs on the function, such as `realpath.native`.
      if (real) Reflect.set(owner, key, new Proxy(real, { apply }));
    }
  }
}

function actualAccess(name: string, access: Access, second: unknown): Access[] {
  if (access === 'list' && (second as { recursive?: boolean } | undefined)?.recursive)
    return ['tree'];
  if (name !== 'open' || typeof second === 'function' || READ_ONLY_FLAGS.includes(second))
    return [access];
  return String(second).includes('+') && !String(second).includes('w')
    ? ['read', 'write']
    : ['write'];
}

/** A file descriptor or a handle has no path. */
function pathOf(given: unknown): string | undefined {
  if (typeof given === 'string' || Buffer.isBuffer(given)) return String(given);
  return given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : undefined;
}
