// Clocks and random generators go on in a game that is frozen. This file tells them from play.

const words = (list: string) => new Set(list.split(' '));
const GENERATOR_WORDS = words('random rand rng prng seed');
const CLOCK_WORDS = words(
  't ms at now tick ticks time timer timestamp uptime clock date frame frames elapsed age since until ' +
    'second seconds minute minutes hour hours day days turn turns round rounds attempts retries',
);
const POSITION_WORDS = words('x y z pos position distance');
/** No quantity of a game moves this far at a step, and a generator's word nearly always does. */
const GENERATOR_JUMP = 2 ** 24;

function wordsOf(text: string): string[] {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}

/** Says whether a value that went from `before` to `after` in `ticks` ticks may be a clock or a generator. */
export function mayBeClock(
  path: string,
  [before, after]: [unknown, unknown],
  ticks: number,
  ticksPerSecond: number,
): boolean {
  if (isGenerator(path, [before, after])) return true;
  const name = wordsOf(path.slice(path.lastIndexOf('.') + 1));
  if (name.some((word) => CLOCK_WORDS.has(word))) return true;
  if (typeof before !== 'number' || typeof after !== 'number') return false;
  if (wordsOf(path).some((word) => POSITION_WORDS.has(word))) return false;
  const change = Math.abs(after - before);
  const seconds = ticks / ticksPerSecond;
  const isNear = (wanted: number) => Math.abs(change - wanted) <= wanted * 1e-6;
  // A clock may be rounded to whole seconds or milliseconds.
  const isRounded = (wanted: number) => wanted >= 2 && Math.abs(change - wanted) < 1;
  return isNear(ticks) || [seconds, seconds * 1000].some((it) => isNear(it) || isRounded(it));
}

/** Says whether a path that held these values, over `ticks` ticks, is a clock or a generator. */
export function isClock(
  path: string,
  values: unknown[],
  ticks: number,
  ticksPerSecond: number,
): boolean {
  if (values.every((value) => Object.is(value, values[0]))) return false;
  if (isGenerator(path, values)) return true;
  // A clock never turns back, as the number of the player whose turn it is does.
  const numbers = values as number[];
  const runs = (way: (a: number, b: number) => boolean) =>
    numbers.slice(1).every((value, at) => way(numbers[at] as number, value));
  return (
    (runs((a, b) => a <= b) || runs((a, b) => a >= b)) &&
    mayBeClock(path, [values[0], values.at(-1)], ticks, ticksPerSecond)
  );
}

function isGenerator(path: string, values: unknown[]): boolean {
  if (wordsOf(path).some((word) => GENERATOR_WORDS.has(word))) return true;
  if (!values.every((value) => Number.isInteger(value) || typeof value === 'bigint')) return false;
  return values.some((value) => Math.abs(Number(value) - Number(values[0])) > GENERATOR_JUMP);
}
