import { PAGE_URL } from './page-url.js';

const SHOWN_SCRIPTS = 3;

/** A fault often follows from a script that did not load, so it names those and the way to supply them. */
export function scriptAdvice(urls: string[]): string | undefined {
  const lines = urls
    .slice(0, SHOWN_SCRIPTS)
    .map((url) =>
      url.startsWith(PAGE_URL)
        ? `The build has no file for the script /${url.slice(PAGE_URL.length)}. Check its path, or add it to \`assets\` in runback.config.ts.`
        : `The script ${url} did not load, since a page has no network. If the game needs it, save a copy, and add localCopies: { "${url}": "path/of/the/copy.js" } to definePage.`,
    );
  return lines.join('\n') || undefined;
}
