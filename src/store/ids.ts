/** Crockford's base 32 has no letter that could be misread as a digit. */
const DIGITS = '0123456789abcdefghjkmnpqrstvwxyz';

function randomId(prefix: string, length: number): string {
  let id = prefix;
  // Ids are no secrets, and loading node:crypto would slow a start.
  while (id.length <= length) id += DIGITS[Math.floor(Math.random() * DIGITS.length)];
  return id;
}

export const newRunId = () => randomId('r', 12);
export const newPlanId = () => randomId('p', 9);
export const newComparisonId = () => randomId('c', 9);
export const newSweepId = () => randomId('s', 9);
export const newExplorationId = () => randomId('e', 9);

export const derivedPlanId = (hash: string) => `p${hash.slice(0, 12)}`;

export const isComparisonId = (id: string) => new RegExp(`^c[${DIGITS}]{9}$`).test(id);
export const isExplorationId = (id: string) => new RegExp(`^e[${DIGITS}]{9}$`).test(id);
