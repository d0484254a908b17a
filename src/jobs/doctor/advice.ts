import type { Diagnosis } from './diagnosis.js';

type Facts = Omit<Diagnosis, 'advice'>;

const field = ({ path, reported }: Pick<Facts, 'path' | 'reported'>) =>
  path ? `${reported ? 'the reported ' : ''}\`${path}\`` : 'the state';

const inLibrary = ({ librarySite }: Facts) => (librarySite ? ` (in ${librarySite})` : '');
const called = (facts: Facts) => `${facts.call}()${inLibrary(facts)}`;

const SAVE_PLAIN_DATA =
  "If it returns an engine's objects, their toJSON() and getters run too: return plain fields instead.";

function adviseOnLoad(facts: Facts): string {
  const { damage, lostIn, suspects = [] } = facts;
  if (damage) {
    const when = `${damage.exact ? 'at' : 'by'} tick ${damage.tick}`;
    const where = damage.path ? `, in ${field(damage)}` : '';
    return (
      `The load loses the world's ${field(facts)}, and the plays part ${when}${where}. ` +
      'They agree once it is put back. Save it, or rebuild it in load().'
    );
  }
  if (facts.tick === facts.loadedAt && facts.path !== undefined)
    return `The load loses ${field(facts)}. Save what decides it, and have load() put it back.`;
  const start = `A loaded world plays on differently, first in ${field(facts)}.`;
  const timers = facts.pendingTimers === 1 ? '1 timer was' : `${facts.pendingTimers} timers were`;
  const pending = facts.pendingTimers
    ? ` ${timers} pending at the save, which holds no timers. Set them again in load(), or count ticks in the world.`
    : '';
  if (lostIn === 'module') {
    return (
      `${start} A load on the modules that made the save plays on alike, so the state lies in a module or on a built-in, ` +
      `such as an id counter or a table. Save it, or rebuild it in load().${pending}`
    );
  }
  const also = suspects.map((path) => field({ path })).join(', ');
  const usual =
    " Save what decides it: a generator's position, a cache, a Map's order, a table in a module. Or rebuild it in load().";
  return `${start}${pending || usual}${also && ` Right after the load, the worlds differ in ${also}.`}`;
}

const ADVICE: Record<string, (facts: Facts) => string> = {
  unseeded: (facts) =>
    (facts.call
      ? `Something outside the seed decides ${field(facts)}, most likely ${called(facts)}. `
      : `Something outside the seed decides ${field(facts)}, such as crypto or process.hrtime. `) +
    'Draw from createRandom(seed, label), or break the tie by id.' +
    (facts.otherSites ? ` If it is not that call, see ${facts.otherSites.join(', ')}.` : ''),
  module_state: (facts) =>
    `A variable that outlives its run decides ${field(facts)}. It may be in a module or on a built-in. ` +
    'Keep it in the world, or reset it in create(). Fresh modules mend the first kind: take out any `isolate: false`.',
  bot_changes_world: (facts) =>
    `The bot changes ${field(facts)}, and a replay has no bot. ` +
    'Have it only read the world, draw from its own `random`, and act through inputs.',
  observer_changes_world: (facts) =>
    `Calling ${facts.hook}() changes ${field(facts)} from then on, so a watched run is another run. ` +
    'Have it only read, and let the game fill its own caches in tick().' +
    (facts.hook === 'save' ? ` ${SAVE_PLAIN_DATA}` : ''),
  save_incomplete: adviseOnLoad,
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
  similar_seeds: (facts) =>
    `Seeds that lie near each other give the same ${field(facts)}, so a plan with seed=N is no fair sample. ` +
    'Use --sample, and draw from createRandom(seed, label), or hash the seed before it starts a generator.',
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

export const advise = (facts: Facts): Diagnosis => ({
  ...facts,
  advice: ADVICE[facts.kind]?.(facts) ?? '',
});
