import fc from 'fast-check';

/** The same cases on every machine, so that a failure can be repeated. */
export function check(property, numRuns = 300) {
  return fc.assert(property, { seed: 20_250_101, numRuns });
}
