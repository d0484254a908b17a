/** Crockford's base 32: no letter that could be misread as a digit. */
const DIGITS = '0123456789abcdefghjkmnpqrstvwxyz';

function randomId(prefix: string, length: number): string {
  let id = prefix;
  // Not for secrets. Node seeds Math.random from the system, and loading node:crypto slows a start.
  while (id.length <= length) id += DIGITS[Math.floor(Math.random() * DIGITS.length)];
  return id;
}

export const newRunId = () => randomId('r', 12);
export const newPlanId = () => randomId('p', 9);
export const newComparisonId = () => randomId('c', 9);
export const newSweepId = () => randomId('s', 9);

/** The same for everyone who has this hex hash. */
export const derivedPlanId = (hash: string) => `p${hash.slice(0, 12)}`;

export const isComparisonId = (id: string) => new RegExp(`^c[${DIGITS}]{9}$`).test(id);
