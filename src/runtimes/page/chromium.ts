// Finds and starts the user's Chromium.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf, usageError } from '../../errors.js';
import { findChromium } from './find-chromium.js';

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

/** Starts a Chromium that can look up no host. */
export async function launchChromium(): Promise<Browser> {
  const { path, why } = findChromium();
  if (!path) throw usageError(`--browser needs Chromium, and ${why}.`);
  const { chromium } = await import('playwright-core').catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw usageError('--browser needs playwright-core: npm install --save-dev playwright-core');
  });
  try {
    return await chromium.launch({
      executablePath: path,
      args: [...CHROMIUM_FLAGS, '--host-resolver-rules=MAP * ~NOTFOUND'],
      // The job's own signal closes it. Playwright's handlers would exit the process.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    const [problem] = messageOf(error).split('\n');
    throw usageError(
      `${path} does not start (${problem}). Set CHROMIUM_PATH to a Chromium that does.`,
    );
  }
}
