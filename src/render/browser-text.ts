import type { BrowserResult } from '../jobs/doctor/browser-result.js';
import { count } from './format-value.js';
import { lines, red } from './text.js';

export function formatBrowser({
  version,
  seeds,
  agreed,
  ticks,
  scenarios,
  reason,
}: BrowserResult): string {
  const tally = `${agreed} of ${count(seeds, 'seed')} agreed with Node, in ${count(scenarios.length, 'scenario')}, up to tick ${ticks}.`;
  if (reason === undefined) return `Chromium ${version}: ${tally}`;
  return lines(
    `${red('NOT CHECKED')} in Chromium ${version}. ${reason}`,
    seeds > 0 && `Before that, ${tally}`,
  );
}
