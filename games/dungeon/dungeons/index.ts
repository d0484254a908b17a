import { abbeyChapel } from './abbey-chapel.js';
import { abbeyLibrary } from './abbey-library.js';
import { crypt } from './crypt.js';
import type { Dungeon } from './format.js';
import { foundry } from './foundry.js';
import { mines } from './mines.js';
import { reef } from './reef.js';
import { spire } from './spire.js';

/** By token, in order of level. */
export const DUNGEONS: Record<string, Dungeon> = {
  mines,
  crypt,
  'abbey-library': abbeyLibrary,
  'abbey-chapel': abbeyChapel,
  foundry,
  reef,
  spire,
};
