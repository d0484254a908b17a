import * as z from 'zod';
import characters from '../roster.json';
import { LEVEL_CAP, QUALITIES } from './gear.js';
import { CLASS_NAMES } from './specs.js';

const Character = z.strictObject({
  name: z.string().regex(/^\p{L}+$/u, 'A name is one word of letters'),
  class: z.enum(CLASS_NAMES),
  spec: z.string(),
  level: z.int().min(1).max(LEVEL_CAP),
  ilvl: z.int().min(1).max(400),
  quality: z.enum(QUALITIES),
});

type Character = z.infer<typeof Character>;

function readRoster(): Character[] {
  const parsed = z.array(Character).safeParse(characters);
  if (parsed.success) return parsed.data;
  throw new Error(`roster.json needs mending.\n${z.prettifyError(parsed.error)}`);
}

export const ROSTER = readRoster();

/** Names take any letter case. */
export function findCharacter(name: string): Character | undefined {
  return ROSTER.find((character) => character.name.toLowerCase() === name.toLowerCase());
}
