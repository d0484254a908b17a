// Makes the five members: rolled from the seed, or taken from the roster.
import { createRandom } from 'runback';
import type { Mode } from '../dungeons/format.js';
import type { Options } from '../options.js';
import { type Point, percentOf } from '../sim/arithmetic.js';
import { FULL, type Member, newUnit } from '../sim/world.js';
import {
  averageIlvl,
  fixedGear,
  type Item,
  QUALITIES,
  type Quality,
  rollGear,
  strengthOf,
  usualIlvl,
} from './gear.js';
import { findCharacter } from './roster.js';
import { ROLES, type Role, rollSpecs, type Spec } from './specs.js';
import { TEMPLATES, templateOf } from './templates.js';

interface Recruit extends Spec {
  name: string;
  level: number;
  gear: Item[];
}

// biome-ignore format: a list of names
const BOT_NAMES = [
  'Adrel', 'Borga', 'Cindre', 'Dunmar', 'Elspa', 'Farrow', 'Gundry', 'Halvic', 'Isket', 'Jorun',
  'Kestle', 'Lorvane', 'Murren', 'Norwick', 'Orsa', 'Pellam', 'Quillon', 'Rudda', 'Sorrel', 'Tamsk',
];

export function provisionParty(seed: number, options: Options, mode: Mode, at: Point): Member[] {
  const recruits = options.party?.map(fromRoster) ?? rollRecruits(seed, options, mode);
  return recruits.map((recruit, id) => provision(recruit, id, at));
}

function fromRoster(name: string): Recruit {
  const character = findCharacter(name);
  if (!character) throw new Error(`The roster has no character named ${name}.`);
  return { ...character, gear: fixedGear(character.ilvl, character.quality) };
}

function rollRecruits(seed: number, options: Options, mode: Mode): Recruit[] {
  const level = options.level ?? mode.level;
  const { quality = 'rare' } = options;
  const ceiling = {
    ilvl: options.ilvl ?? mode.ilvl ?? usualIlvl(level),
    quality: typeof quality === 'number' ? (QUALITIES[quality - 1] as Quality) : quality,
  };
  const names = createRandom(seed, 'names').shuffle([...BOT_NAMES]);
  const gear = createRandom(seed, 'gear');
  return rollSpecs(createRandom(seed, 'party')).map((spec, index) => ({
    ...spec,
    name: names[index] as string,
    level,
    gear: rollGear(gear, level, ceiling),
  }));
}

/** A damage dealer can make do with another template of its class. The party rests on the other two. */
function resolveTemplate(recruit: Recruit, role: Role): string {
  const ofClass = Object.entries(TEMPLATES).filter(([, it]) => it.class === recruit.class);
  const found =
    ofClass.find(([, { spec }]) => spec === recruit.spec) ??
    (role === 'dps' ? ofClass.at(-1) : undefined);
  if (found) return found[0];
  throw new Error(
    `No template for the ${role}, ${recruit.name}: ${recruit.spec} ${recruit.class}. ` +
      'Add one to party/templates.ts, or choose another character.',
  );
}

function provision(recruit: Recruit, id: number, at: Point): Member {
  const { name, level, gear, spec } = recruit;
  const role = ROLES[id] as Role;
  const template = resolveTemplate(recruit, role);
  const { health, resource, abilities } = templateOf({ template });
  const strength = strengthOf(level, gear);
  return Object.assign(newUnit({ id, name, level, strength }, at, percentOf(strength, health)), {
    class: recruit.class,
    spec,
    role,
    template,
    ilvl: averageIlvl(gear),
    gear,
    resource: resource === 'rage' ? 0 : FULL,
    cooldowns: abilities.map(() => 0),
    risesAt: 0,
    noticesAt: 0,
    killer: null,
    deeds: 0,
  });
}
