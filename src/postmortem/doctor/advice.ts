import type { Diagnosis } from './diagnose.js';

type Facts = Omit<Diagnosis, 'advice'>;

const field = ({ path }: Facts) => (path ? `\`${path}\`` : 'the state');

const inLibrary = ({ librarySite }: Facts) => (librarySite ? ` (in ${librarySite})` : '');
const called = (facts: Facts) => `${facts.call}()${inLibrary(facts)}`;

const COUNT_TICKS = 'Keep the tick at which the work is due in the world, and do it in tick().';
const SAVE_PLAIN_DATA =
  "If it returns an engine's objects, their toJSON() and getters run too: return plain fields instead.";

const ADVICE: Record<string, (facts: Facts) => string> = {
  unseeded: (facts) =>
    (facts.call
      ? `Something outside the seed decides ${field(facts)}, most likely ${called(facts)}. `
      : `Something outside the seed decides ${field(facts)}, such as crypto or process.hrtime. `) +
    (facts.call?.startsWith('set')
      ? COUNT_TICKS
      : 'Draw from createRandom(seed, label), or break the tie by id.') +
    (facts.otherSites ? ` If it is not that call, see ${facts.otherSites.join(', ')}.` : ''),
  module_state: (facts) =>
    `A variable that outlives its run decides ${field(facts)}. It may be in a module or on a built-in. ` +
    'Keep it in the world, or reset it in create().',
  bot_changes_world: (facts) =>
    `The bot changes ${field(facts)}, and a replay has no bot. ` +
    'Have it only read the world, draw from its own `random`, and act through inputs.',
  observer_changes_world: (facts) =>
    `Calling ${facts.hook}() changes ${field(facts)} from then on, so a watched run is another run. ` +
    'Have it only read, and let the game fill its own caches in tick().' +
    (facts.hook === 'save' ? ` ${SAVE_PLAIN_DATA}` : ''),
  save_incomplete: (facts) =>
    `A loaded world plays on differently, first in ${field(facts)}. Save what decides it: a ` +
    "generator's position, a cache, a Map's order, a table in a module. Or rebuild it in load().",
  ambient_random: (facts) =>
    `${called(facts)} decides ${field(facts)}. Runback seeds it, and a player's browser does not. ` +
    (facts.librarySite
      ? 'Keep a createRandom(seed, label) in the world, and give it to the library, or point Math.random at it while the library runs.'
      : 'Draw from createRandom(seed, label), and keep that generator in the world.'),
  ambient_clock: (facts) =>
    `The clock${inLibrary(facts)} decides ${field(facts)}. Under Runback it follows the ticks, and ` +
    'for a player it does not. Count ticks, or list the field in `ignore` if the game never reads it.',
  ambient_locale: (facts) =>
    `The machine's locale${inLibrary(facts)} decides ${field(facts)}: it differs in ${facts.tried}. ` +
    "Runback pins the locale, and a player's machine does not. Compare text with < and >, or pass a locale, such as 'en'.",
  ambient_time_zone: (facts) =>
    `The machine's time zone${inLibrary(facts)} decides ${field(facts)}: it differs in ${facts.tried}. ` +
    "Runback pins the zone, and a player's machine does not. Use Date.UTC and the getUTC methods, or pass a `timeZone`.",
  ambient_timer: (facts) =>
    `${called(facts)} sets a real timer, which fires at no fixed tick. ${COUNT_TICKS}`,
  engine_dependent: (facts) =>
    facts.call === 'sort'
      ? `The order in which ${called(facts)} calls its comparator decides ${field(facts)}, and engines ` +
        'differ in it. Have the comparator only compare, and return 0 for a tie. To shuffle, use Fisher-Yates.'
      : `The last bit of ${called(facts)} decides ${field(facts)}, and engines differ in it. ` +
        'Round the result, or use a table or your own function of + - * / and Math.sqrt.',
  browser_differs: (facts) =>
    `The same inputs give another ${facts.path ? field(facts) : 'run'} in Chromium. Engines differ in the last bits of ` +
    'Math.pow, sin and their like: round the result, or use a table. Or the game looks at `window`, `process` or Intl.',
};

export const adviceFor = (facts: Facts) => ADVICE[facts.kind]?.(facts) ?? '';
