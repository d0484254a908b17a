// How each spec is built. A member uses the first ability in its list that is ready and called for.
import { seconds } from '../sim/arithmetic.js';
import { type Ability, ability as a } from './abilities.js';
import type { ClassName, Spec } from './specs.js';

interface Body {
  /** In per cent of strength, as is `swing`. */
  health: number;
  /** The per cent of a blow that it stops. */
  armour: number;
  swing: number;
  range: number;
  /** In per cent of the usual. */
  threat: number;
}

export interface Template extends Body, Spec {
  resource: 'mana' | 'rage' | 'energy';
  abilities: Ability[];
}

const TANK: Body = { health: 1400, armour: 50, swing: 18, range: 1, threat: 400 };
const PLATE: Body = { health: 950, armour: 30, swing: 32, range: 1, threat: 85 };
const LEATHER: Body = { health: 850, armour: 20, swing: 30, range: 1, threat: 75 };
const BOW: Body = { health: 850, armour: 20, swing: 26, range: 7, threat: 90 };
const CLOTH: Body = { health: 750, armour: 8, swing: 6, range: 7, threat: 100 };
const MAIL: Body = { ...CLOTH, health: 850, armour: 25 };

const cooldown = (amount: number) => ({ cooldown: seconds(amount) });
const taunt = (name: string) => a('taunt', name, cooldown(8));
const interrupt = (name: string, every: number) => a('interrupt', name, cooldown(every));
const raise = (name: string) => a('raise', name, { cost: 200, cast: seconds(8) });
const bolt = (name: string, power: number, cost = 24) =>
  a('strike', name, { power, cost, cast: 12 });

/** What every spec of a class has, ahead of its own abilities. */
const KITS: Record<ClassName, Ability[]> = {
  warrior: [interrupt('Hilt Jab', 14)],
  paladin: [a('guard', 'Aegis', { power: 90, ...cooldown(300) }), raise('Recall to Light')],
  hunter: [a('fade', 'Play Dead', cooldown(30)), a('hold', 'Ice Snare', cooldown(45))],
  rogue: [interrupt('Low Blow', 10), a('fade', 'Smoke Step', cooldown(90))],
  priest: [a('fade', 'Humility', cooldown(30)), raise('Rekindle')],
  shaman: [
    interrupt('Tremor', 12),
    raise('Call the Ancestor'),
    a('lastRites', 'Second Breath', cooldown(3600)),
  ],
  mage: [
    interrupt('Hush', 24),
    a('hold', 'Toad Form', { cost: 40, cast: 7, ...cooldown(25) }),
    a('restore', 'Deep Well', { power: 60, cast: 20, ...cooldown(300) }),
  ],
  warlock: [
    a('bloodPrice', 'Blood Price', { power: 15 }),
    a('drain', 'Leech', { power: 55, cost: 30, cast: 12 }),
    a('lastRites', 'Soul Jar', cooldown(1800)),
  ],
  druid: [a('battleRaise', 'Spring Again', { cast: 10, ...cooldown(1200) })],
};

function template(
  spec: `${string} ${ClassName}`,
  body: Body,
  resource: Template['resource'],
  ...own: Ability[]
): Template {
  const name = spec.slice(spec.lastIndexOf(' ') + 1) as ClassName;
  const abilities = [...KITS[name], ...own];
  return { class: name, spec: spec.slice(0, -name.length - 1), ...body, resource, abilities };
}

// biome-ignore format: a table reads best with one ability to a line
export const TEMPLATES: Record<string, Template> = {
  Bulwark: template('protection warrior', TANK, 'rage',
    taunt('Jeer'),
    a('guard', 'Brace', { power: 60, ...cooldown(120) }),
    a('sweep', 'Stamp', { power: 14, cost: 150, threat: 200, ...cooldown(5) }),
    a('strike', 'Shield Ram', { power: 32, cost: 180, threat: 150 })),
  Oathkeeper: template('protection paladin', TANK, 'mana',
    taunt('Summons'),
    a('sweep', 'Hallowed Ring', { power: 16, cost: 30, threat: 220, ...cooldown(4) }),
    a('strike', 'Verdict', { power: 36, cost: 22, threat: 150, ...cooldown(4) })),
  Ironpelt: template('bear druid', { ...TANK, health: 1700, armour: 47 }, 'rage',
    taunt('Bellow'),
    a('guard', 'Thick Hide', { power: 35, ...cooldown(60) }),
    a('sweep', 'Wide Paw', { power: 15, cost: 150, threat: 180, ...cooldown(4) }),
    a('strike', 'Crush', { power: 38, cost: 180, threat: 150 })),

  Chorister: template('holy priest', CLOTH, 'mana',
    a('groupHeal', 'Evensong', { power: 110, cost: 110, cast: 14 }),
    a('renew', 'Solace', { power: 190, cost: 42 }),
    a('heal', 'Deep Mending', { power: 250, cost: 58, cast: 12 }),
    bolt('Rebuke', 35)),
  Penitent: template('discipline priest', CLOTH, 'mana',
    a('shield', 'Veil', { power: 220, cost: 46, ...cooldown(6) }),
    a('groupHeal', 'Vigil', { power: 90, cost: 105, cast: 14 }),
    a('heal', 'Swift Mending', { power: 170, cost: 41, cast: 8 }),
    bolt('Rebuke', 42)),
  Dawnbearer: template('holy paladin', { ...MAIL, armour: 35 }, 'mana',
    a('heal', 'Sunburst', { power: 200, cost: 42, ...cooldown(15) }),
    a('heal', 'Daylight', { power: 215, cost: 45, cast: 9 }),
    bolt('Glare', 35)),
  Rainspeaker: template('restoration shaman', MAIL, 'mana',
    a('restore', 'Spring Tide', { power: 20, ...cooldown(300) }),
    a('groupHeal', 'Downpour', { power: 85, cost: 85, cast: 12 }),
    a('heal', 'Wellspring', { power: 240, cost: 60, cast: 12 }),
    bolt('Spark', 38)),
  Grovetender: template('restoration druid', { ...CLOTH, armour: 18 }, 'mana',
    raise('Green Again'),
    a('renew', 'Sap Flow', { power: 270, cost: 54 }),
    a('heal', 'Bloom', { power: 260, cost: 64, cast: 14 }),
    bolt('Thorn', 35)),

  Headsman: template('arms warrior', PLATE, 'rage',
    a('execute', 'Last Word', { power: 120, cost: 200 }),
    a('wound', 'Gash', { power: 70, cost: 100 }),
    a('strike', 'Overhand', { power: 95, cost: 260 })),
  Berserker: template('fury warrior', { ...PLATE, swing: 38, armour: 22 }, 'rage',
    a('sweep', 'Whirl', { power: 50, cost: 220, ...cooldown(8) }),
    a('strike', 'Frenzy', { power: 75, cost: 240 })),
  Avenger: template('retribution paladin', PLATE, 'mana',
    a('execute', 'Thrown Hammer', { power: 70, cost: 35, ...cooldown(6) }),
    a('heal', 'Daylight', { power: 130, cost: 70, cast: 10 }),
    a('strike', 'Zeal', { power: 70, cost: 35, ...cooldown(5) })),
  Houndmaster: template('beast mastery hunter', { ...BOW, swing: 34 }, 'mana',
    a('wound', 'Set the Hound', { power: 150, cost: 50 })),
  Deadeye: template('marksmanship hunter', BOW, 'mana',
    a('strike', 'Held Breath', { power: 125, cost: 45, cast: 10, ...cooldown(4) })),
  Trapper: template('survival hunter', BOW, 'mana',
    a('sweep', 'Powder Keg', { power: 45, cost: 50, ...cooldown(10) }),
    a('wound', 'Barbed Shot', { power: 90, cost: 35 }),
    a('strike', 'Snap Shot', { power: 45, cost: 25, ...cooldown(5) })),
  Poisoner: template('assassination rogue', LEATHER, 'energy',
    a('wound', 'Nightshade', { power: 95, cost: 350 }),
    a('strike', 'Needle', { power: 50, cost: 400 })),
  Duellist: template('combat rogue', { ...LEATHER, swing: 36 }, 'energy',
    a('sweep', 'Fan of Steel', { power: 35, cost: 400, ...cooldown(8) }),
    a('strike', 'Lunge', { power: 54, cost: 400 })),
  Cutpurse: template('subtlety rogue', LEATHER, 'energy',
    a('hold', 'Cosh', { cost: 250, ...cooldown(60) }),
    a('execute', 'Throat Cut', { power: 85, cost: 400 }),
    a('strike', 'From Behind', { power: 84, cost: 600 })),
  Whisperer: template('shadow priest', CLOTH, 'mana',
    a('heal', 'Swift Mending', { power: 120, cost: 60, cast: 8 }),
    a('wound', 'Creeping Doubt', { power: 120, cost: 40 }),
    bolt('Unravel', 55, 18)),
  Stormcaller: template('elemental shaman', MAIL, 'mana',
    a('heal', 'Wellspring', { power: 150, cost: 80, cast: 12 }),
    a('sweep', 'Forked Bolt', { power: 48, cost: 50, cast: 10, ...cooldown(6) }),
    bolt('Spark', 70)),
  Galefist: template('enhancement shaman', { ...LEATHER, swing: 38, armour: 25 }, 'mana',
    a('heal', 'Wellspring', { power: 130, cost: 90, cast: 12 }),
    a('strike', 'Squall', { power: 66, cost: 40, ...cooldown(6) })),
  Spellwright: template('arcane mage', CLOTH, 'mana',
    a('sweep', 'Starburst', { power: 30, cost: 45, ...cooldown(3) }),
    bolt('Pure Force', 84, 40)),
  Kindler: template('fire mage', CLOTH, 'mana',
    a('sweep', 'Firestorm', { power: 55, cost: 70, cast: 14, ...cooldown(8) }),
    a('wound', 'Smoulder', { power: 70, cost: 25 }),
    bolt('Cinder Lance', 70, 28)),
  Rimeweaver: template('frost mage', CLOTH, 'mana',
    a('guard', 'Ice Shell', { power: 80, ...cooldown(180) }),
    a('sweep', 'Hail', { power: 40, cost: 50, cast: 12, ...cooldown(6) }),
    bolt('Icicle', 72)),
  Blightcaller: template('affliction warlock', CLOTH, 'mana',
    a('wound', 'Rot', { power: 120, cost: 45 }),
    a('wound', 'Slow Curse', { power: 90, cost: 35 }),
    bolt('Gloom', 46)),
  Pactbinder: template('demonology warlock', { ...CLOTH, health: 950 }, 'mana',
    a('wound', 'Loose the Imp', { power: 130, cost: 50 }),
    bolt('Gloom', 52, 28)),
  Ruinbringer: template('destruction warlock', CLOTH, 'mana',
    a('sweep', 'Brimstone', { power: 45, cost: 75, cast: 12, ...cooldown(6) }),
    bolt('Black Flame', 80, 38)),
  Moonwatcher: template('balance druid', MAIL, 'mana',
    a('renew', 'Sap Flow', { power: 160, cost: 70 }),
    a('wound', 'Moon Burn', { power: 80, cost: 30 }),
    bolt('Falling Star', 64)),
  Nightclaw: template('cat druid', LEATHER, 'energy',
    a('wound', 'Long Claw', { power: 100, cost: 350 }),
    a('strike', 'Pounce', { power: 50, cost: 400 })),
};

export const templateOf = (member: { template: string }) => TEMPLATES[member.template] as Template;
