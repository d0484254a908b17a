// The real `deck` command, on a free port.
import { vi } from 'vitest';
import { openPage } from './browser.js';

/** Starts a Deck in a test's project. `flags` are more words for the command. */
export async function startDeck(folder, flags = '') {
  const launched = folder.launch(`deck --port 0 --json ${flags}`);
  const { url } = await vi.waitFor(() => JSON.parse(launched.output.stdout), { timeout: 60_000 });
  const { origin } = new URL(url);
  const admitted = await fetch(url, { redirect: 'manual' });
  const cookie = admitted.headers.get('set-cookie').split(';')[0];

  /** Calls a route as the owner. With a body, it is a POST. */
  const api = async (path, body, method = body === undefined ? 'GET' : 'POST') => {
    const response = await fetch(`${origin}/api${path}`, {
      method,
      headers: { cookie, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return { status: response.status, json: await response.json() };
  };

  /** A page at an address such as `#/history`. A breach of the security policy fails the test. */
  const open = async (address = '', options = {}) => {
    const page = await openPage({ viewport: { width: 1024, height: 800 }, ...options });
    page.setDefaultTimeout(60_000);
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', ({ violatedDirective }) => {
        throw new Error(`The page broke ${violatedDirective}`);
      }),
    );
    await page.goto(`${url}${address}`);
    return page;
  };

  return { ...launched, url, origin, cookie, api, open };
}
