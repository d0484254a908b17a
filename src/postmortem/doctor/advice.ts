import type { Diagnosis } from './diagnose.js';

type Facts = Omit<Diagnosis, 'advice'>;

const field = ({ path }: Facts) => (path ? `\`${path}\`` : 'the state');

const ADVICE: Record<string, (facts: Facts) => string> = {
  unseeded: (facts) =>
    `Something outside the seed decides ${field(facts)}, such as crypto or process.hrtime. ` +
    'Draw from createRandom(seed, label), or break the tie by id.',
  module_state: (facts) =>
    `${field(facts)} depends on a variable that outlives its run, in a module or a global. ` +
    'Keep it in the world, or reset it in create().',
  bot_changes_world: (facts) =>
    `The bot changes ${field(facts)}, and a replay has no bot. ` +
    'Have it only read the world, draw from its own `random`, and act through inputs.',
  observer_changes_world: (facts) =>
    `Calling ${facts.hook}() changes ${field(facts)} from then on, so a watched run is another run. ` +
    'Have it only read, and let the game fill its own caches in tick().',
  save_incomplete: (facts) =>
    `A loaded world plays on differently, first in ${field(facts)}. Save what decides it: a ` +
    "generator's position, a cache, a Map's order, a table in a module. Or rebuild it in load().",
};

export const adviceFor = (facts: Facts) => ADVICE[facts.kind]?.(facts) ?? '';
