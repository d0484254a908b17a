import { describeValue, isObject } from '../state/json.js';
import { didYouMean } from './nearest.js';

/** Makes a check for an object of settings. `expected` says what a wrong value should have been. */
export function settingsCheck<Name extends string>(
  noun: string,
  names: Name[],
  expected: (name: Name, value: unknown) => string | undefined,
) {
  return (settings: unknown = {}, path: string): string | undefined => {
    if (!isObject(settings)) return `${path} must be an object, not ${describeValue(settings)}.`;
    for (const [name, value] of Object.entries(settings) as [Name, unknown][]) {
      if (!names.includes(name))
        return `${path}.${name} is not a ${noun}. ${didYouMean(name, names)}`;
      const wanted = value !== undefined && expected(name, value);
      if (wanted) return `${path}.${name} must be ${wanted}, not ${describeValue(value)}.`;
    }
    return undefined;
  };
}
