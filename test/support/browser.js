import { expect, onTestFinished } from 'vitest';
import { CHROMIUM_FLAGS, CHROMIUM_NAMES } from '../../src/runtimes/page/chromium.ts';
import { needs } from './needs.js';

const { path, test } = needs(...CHROMIUM_NAMES);

/** As `test`, for one that calls `openPage`. */
export const browserTest = test;

/**
 * A blank page in a new Chromium, which closes when the test ends. An uncaught error in the page
 * fails the test. `options` are those of Playwright's `newPage`.
 */
export async function openPage(options) {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath: path, args: CHROMIUM_FLAGS });
  const errors = [];
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  const page = await browser.newPage(options);
  page.on('pageerror', (error) => errors.push(error.stack));
  return page;
}
