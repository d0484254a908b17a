// The Chromium in which `doctor --browser` plays a Node game, and its empty tabs.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, usageError } from '../../errors.js';
import type { Untyped } from '../../game/contract.js';
import { Cdp } from '../page/driver/cdp.js';
import { findChromium } from '../page/find-chromium.js';
import { PAGE_URL } from '../page/page-url.js';
import { HEARTBEAT } from './protocol.js';

const EMPTY_PAGE = {
  responseCode: 200,
  responseHeaders: [{ name: 'Content-Type', value: 'text/html' }],
  body: btoa('<!doctype html>'),
};

export interface EmptyTab {
  /** Gives the expression's awaited value. It rejects if that throws, or if the tab is lost. */
  evaluate(expression: string): Promise<Untyped>;
  /** Cuts short the script that is running. */
  terminate(): void;
  close(): Promise<void>;
}

interface EmptyTabListener {
  onHeartbeat(): void;
  onRefused(url: string): void;
}

export class Browser {
  version = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'runback-chromium-'));
  private readonly cdp: Cdp;

  private constructor(program: string) {
    this.cdp = new Cdp(program, this.folder);
  }

  static async launch(): Promise<Browser> {
    const { path, why } = findChromium();
    if (!path) throw usageError(`--browser needs Chromium, and ${why}.`);
    const browser = new Browser(path);
    try {
      const { product } = await browser.cdp.send('Browser.getVersion');
      browser.version = product.replace(/.*\//, '');
      return browser;
    } catch (error) {
      await browser.close();
      throw usageError(
        `${path} does not start (${messageOf(error)}). Set CHROMIUM_PATH to a Chromium that does.`,
      );
    }
  }

  /** Opens an empty page, every request of which is refused. */
  async openTab(listener: EmptyTabListener): Promise<EmptyTab> {
    const { cdp } = this;
    const { browserContextId, sessionId } = await cdp.openTab();
    const send = (method: string, params?: object) => cdp.send(method, params, sessionId);
    const tell = (method: string, params?: object) => void send(method, params).catch(() => {});
    const crash = new AbortController();
    // A tab that has crashed leaves its calls unanswered.
    const crashed = once(crash.signal, 'abort').then(() => ({ exceptionDetails: true }));
    cdp.on(sessionId, (method: string, { requestId, request, resourceType }: Untyped) => {
      if (method === 'Runtime.bindingCalled') listener.onHeartbeat();
      else if (method === 'Inspector.targetCrashed') crash.abort();
      else if (method === 'Page.javascriptDialogOpening')
        tell('Page.handleJavaScriptDialog', { accept: false });
      if (method !== 'Fetch.requestPaused') return;
      if (request.url === PAGE_URL)
        return tell('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE });
      // The browser asks for an icon by itself.
      if (resourceType !== 'Other') listener.onRefused(request.url.replace(PAGE_URL, ''));
      tell('Fetch.failRequest', { requestId, errorReason: 'InternetDisconnected' });
    });
    await Promise.all([
      ...['Page', 'Runtime', 'Fetch'].map((domain) => send(`${domain}.enable`)),
      // Unlike an answer to a question, a call of this gets out of a page that never yields.
      send('Runtime.addBinding', { name: HEARTBEAT }),
      send('Emulation.setTimezoneOverride', { timezoneId: 'UTC' }),
      send('Emulation.setLocaleOverride', { locale: 'en-US' }),
    ]);
    await send('Page.navigate', { url: PAGE_URL });
    return {
      async evaluate(expression) {
        const asked = send('Runtime.evaluate', {
          expression,
          awaitPromise: true,
          returnByValue: true,
        });
        const { result, exceptionDetails } = await Promise.race([asked, crashed]);
        if (exceptionDetails) throw new Error(result?.description ?? 'the tab died');
        return result.value;
      },
      terminate: () => tell('Runtime.terminateExecution'),
      async close() {
        cdp.removeAllListeners(sessionId);
        await cdp.send('Target.disposeBrowserContext', { browserContextId }).catch(() => {});
      },
    };
  }

  async close(): Promise<void> {
    const { cdp } = this;
    if (!cdp.death)
      await Promise.all([once(cdp, 'death'), cdp.send('Browser.close').catch(() => {})]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
