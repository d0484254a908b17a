// The names and flags that every start of Chromium shares.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'] as const;

export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Gives a program's path, from a variable such as CHROMIUM_PATH or else from PATH, or why there is none. */
export function findProgram(program: string, ...otherNames: string[]) {
  const variable = `${program.toUpperCase().replaceAll('-', '_')}_PATH`;
  const { [variable]: chosen, PATH = '' } = process.env;
  const onPath = (name: string) => PATH.split(delimiter).map((folder) => join(folder, name));
  const path = (chosen ? [chosen] : [program, ...otherNames].flatMap(onPath)).find(existsSync);
  if (path) return { path };
  return {
    why: chosen
      ? `${variable} names ${chosen}, which does not exist`
      : `${program} is not on PATH. Install it, or set ${variable}`,
  };
}
