// The words that a run takes, and the requests that make no sense.
import * as z from 'zod';
import type { Dungeon } from './dungeons/format.js';
import { DUNGEONS } from './dungeons/index.js';
import { LEVEL_CAP, QUALITIES } from './party/gear.js';
import { findCharacter, ROSTER } from './party/roster.js';
import { PARTY_SIZE } from './sim/world.js';

function whole(min: number, max: number, or = '') {
  const message = `It takes a whole number from ${min} to ${max}${or}`;
  return z.int(message).min(min, message).max(max, message);
}

export const options = z.object({
  heroic: z.boolean().default(false).describe('Heroic mode, where the dungeon has one'),
  level: whole(1, LEVEL_CAP).optional().describe("The party's level; by default the dungeon's"),
  ilvl: z
    .union([whole(1, 400, ', or none'), z.literal('none')])
    .optional()
    .describe('Item level ceiling; by default the usual for the level'),
  quality: z
    .union([z.enum(QUALITIES), whole(1, QUALITIES.length, `, or ${QUALITIES.join(', ')}`)])
    .optional()
    .describe('Item quality ceiling; by default rare'),
  party: z
    .array(z.string())
    .optional()
    .describe('Five roster characters: tank, healer and three damage dealers'),
  relay: z.boolean().default(true).describe('The game master relays scripted area triggers'),
  pullSize: whole(1, 3).default(1).describe('Packs that the tank gathers in one pull'),
  restThreshold: whole(0, 100).default(60).describe('Rest below this per cent of health or mana'),
  healThreshold: whole(1, 100).default(70).describe('Heal below this per cent of health'),
});

export type Options = z.infer<typeof options>;

interface Request {
  scenario: string;
  options: Options;
  given: string[];
}

export function refuse({
  scenario,
  options: { heroic, party },
  given,
}: Request): string | undefined {
  if (heroic && !(DUNGEONS[scenario] as Dungeon).heroic) {
    const others = Object.keys(DUNGEONS).filter((token) => DUNGEONS[token]?.heroic);
    return `${scenario} has no heroic mode. These have one: ${others.join(', ')}.`;
  }
  return party && (refuseBesideParty(given) ?? refuseNames(party));
}

function refuseBesideParty(given: string[]): string | undefined {
  const reasons = {
    level: 'roster characters are never relevelled',
    ilvl: 'roster characters are never regeared',
    quality: 'roster characters are never regeared',
    // In a plan, the seeds still set the fights apart.
    seed: given.includes('total') ? undefined : 'a seed rolls the party, and this one is named',
  };
  const clash = Object.entries(reasons).find(([word, reason]) => reason && given.includes(word));
  return clash && `${clash[0]}= cannot go with party=: ${clash[1]}. Drop one of the two.`;
}

function refuseNames(party: string[]): string | undefined {
  if (party.length !== PARTY_SIZE) {
    return `party= takes five names, and has ${party.length}: party=Tank,Heal,Dps1,Dps2,Dps3.`;
  }
  const characters = party.map(findCharacter);
  const unknown = party.find((_, index) => !characters[index]);
  if (unknown !== undefined) {
    return `The roster has no "${unknown}". It has ${ROSTER.map(({ name }) => name).join(', ')}.`;
  }
  const twice = characters.find((character, index) => characters.indexOf(character) < index);
  return twice && `${twice.name} is in party= twice. Name five different characters.`;
}
