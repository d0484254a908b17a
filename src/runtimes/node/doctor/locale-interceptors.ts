// Perturbs the calls that read the machine's locale or time zone. The answers change within the
// process, from one call on, so that the doctor can bisect for the call that matters.

import type { Patches } from './patches.js';
import { OTHER_LOCALES, OTHER_TIME_ZONES } from './perturbations.js';

/** Counts a call, and says which variant perturbs it, if any. */
type CountCall = () => number | undefined;

const DATE_FORMATS = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];

const TAKE_A_LOCALE: [owner: object, names: string[], position: number][] = [
  [String.prototype, ['localeCompare'], 1],
  [String.prototype, ['toLocaleLowerCase', 'toLocaleUpperCase'], 0],
  [Number.prototype, ['toLocaleString'], 0],
  [BigInt.prototype, ['toLocaleString'], 0],
  [Date.prototype, DATE_FORMATS, 0],
  [Intl, Object.getOwnPropertyNames(Intl).filter((name) => /^(?!Locale$)[A-Z]/.test(name)), 0],
];

const LOCAL_DATE_METHODS = [
  ...Object.getOwnPropertyNames(Date.prototype).filter((name) => /^[gs]et(?!UTC|Time$)/.test(name)),
  'toString',
  'toDateString',
  'toTimeString',
  ...DATE_FORMATS,
];

export function interceptLocale(patches: Patches, count: CountCall): void {
  for (const [owner, names, position] of TAKE_A_LOCALE) {
    for (const name of names) {
      patches.wrap(owner, name, (real, self, args) => {
        const given = args[position];
        const isDefault = given === undefined || (Array.isArray(given) && given.length === 0);
        const variant = isDefault ? count() : undefined;
        if (variant !== undefined) args[position] = OTHER_LOCALES[variant];
        return real.apply(self, args);
      });
    }
  }
}

export function interceptTimeZone(patches: Patches, count: CountCall): void {
  let moved = false;
  const intercept = (owner: object, name: string, isLocal = (_args: unknown[]) => true) =>
    patches.wrap(owner, name, (real, self, args) => {
      const variant = isLocal(args) ? count() : undefined;
      if (variant !== undefined && !moved) {
        moved = true;
        const usual = process.env.TZ;
        // Node tells the engine of each assignment to this variable.
        process.env.TZ = OTHER_TIME_ZONES[variant];
        patches.onUndo(() => {
          process.env.TZ = usual;
        });
      }
      return real.apply(self, args);
    });
  for (const name of LOCAL_DATE_METHODS) intercept(Date.prototype, name);
  intercept(Intl, 'DateTimeFormat');
  intercept(Date, 'parse');
  intercept(globalThis, 'Date', (args) => args.length > 1 || typeof args[0] === 'string');
}
