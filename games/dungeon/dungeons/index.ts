import { crypt } from './crypt.js';
import type { Dungeon } from './format.js';

/** By token, in order of level. */
export const DUNGEONS: Record<string, Dungeon> = { crypt };
