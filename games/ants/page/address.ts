// The match that the page's address asks for: ants.html?seed=7&bug=wedge
import * as z from 'zod';
import game from '../runback.game.js';

const MAX_SEED = 2 ** 32 - 1;
const { shape } = game.options as unknown as z.ZodObject;
const words = z.strictObject({ seed: z.int().min(0).max(MAX_SEED).default(0), ...shape });

export interface Setup {
  seed: number;
  options: Parameters<typeof game.create>[0]['options'];
}

/** As on the command line, no seed, or 0, rolls a fresh one. */
export function readAddress(query: string): Setup | { problem: string } {
  const given = [...new URLSearchParams(query)].map(([name, text]) => [
    name,
    /^-?\d+$/.test(text) ? Number(text) : text,
  ]);
  const { data, error } = words.safeParse(Object.fromEntries(given));
  if (error) {
    const names = Object.keys(words.shape).join(', ');
    return { problem: `Correct the address. It takes ${names}.\n${z.prettifyError(error)}` };
  }
  const { seed, ...options } = data as Setup['options'] & { seed: number };
  return { seed: seed || 1 + Math.floor(Math.random() * MAX_SEED), options };
}
