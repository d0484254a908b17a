// Starts Chromium, and speaks the DevTools protocol to it over a pipe. It exits when that closes.
import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { Untyped } from '../../../game/contract.js';
import { readLines } from '../../../read-lines.js';
import { CHROMIUM_FLAGS } from '../chromium.js';

const UNWANTED_FEATURES = [
  'BackForwardCache',
  'MediaRouter',
  'OptimizationHints',
  'PaintHolding',
  // With these, each load of the page would get a new frame and compositor.
  'ProactivelySwapBrowsingInstance',
  'RenderDocument',
  'SpareRendererForSitePerProcess',
  'Translate',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

const FLAGS = [
  ...CHROMIUM_FLAGS,
  '--remote-debugging-pipe',
  '--no-startup-window',
  // What escapes the interception of requests can look up no host, and has no proxy to ask.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  // WebGL is drawn in software, alike on every machine.
  '--enable-unsafe-swiftshader',
  '--mute-audio',
  '--hide-scrollbars',
  '--accept-lang=en-US',
  '--block-new-web-contents',
  '--disable-extensions',
  '--disable-default-apps',
  '--disable-component-extensions-with-background-pages',
  '--disable-breakpad',
  '--disable-dev-shm-usage',
  '--disable-hang-monitor',
  '--disable-ipc-flooding-protection',
  '--disable-renderer-backgrounding',
  '--password-store=basic',
  '--use-mock-keychain',
  `--disable-features=${UNWANTED_FEATURES}`,
  // Chromium refuses to start its sandbox as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

const WINDOW_FLAGS = [
  '--ozone-platform-hint=auto',
  '--no-default-browser-check',
  '--disable-backgrounding-occluded-windows',
  '--disable-background-timer-throttling',
];

/** A Chromium that takes longer over work of its own is stuck. */
const STUCK_S = 60;

/** An event is emitted under its session's id, with its method and parameters. */
export class Cdp extends EventEmitter {
  /** This says why Chromium is gone, once it is. */
  death: Error | undefined;
  private readonly input: Writable;
  private readonly kill: () => void;
  private readonly calls = new Map<
    number,
    { resolve(it: unknown): void; reject(it: Error): void }
  >();
  private lastId = 0;

  constructor(program: string, folder: string, headed = false) {
    super();
    mkdirSync(folder, { recursive: true });
    const flags = [...FLAGS, ...(headed ? WINDOW_FLAGS : ['--headless'])];
    const child = spawn(program, [...flags, `--user-data-dir=${join(folder, 'profile')}`], {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      cwd: folder,
      windowsHide: !headed,
      // A killed Chromium leaves its temporary files. The path is relative, since a socket's must be short.
      env: { ...process.env, TMPDIR: '.', XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder },
    });
    this.kill = () => child.kill('SIGKILL');
    let lastWords = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      lastWords = text.trim().split('\n').at(-1) ?? '';
    });
    this.input = (child.stdio[3] as Writable).on('error', () => {});
    readLines(child.stdio[4] as Readable, (message) => this.receive(JSON.parse(message)), '\0');
    child.on('error', (error) => this.end(error));
    child.on('exit', (code, signal) =>
      this.end(
        new Error(
          signal
            ? `it was killed by ${signal}`
            : `it exited with code ${code}${lastWords && `: ${lastWords}`}`,
        ),
      ),
    );
  }

  send(method: string, params: object = {}, sessionId?: string): Promise<Untyped> {
    const answer = new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      const id = ++this.lastId;
      this.calls.set(id, { resolve, reject });
      this.input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
    // A tab's answer waits for the game, which the driver watches.
    return sessionId ? answer : this.orKill(answer);
  }

  /** Gives a deadline to work in which no game has a part. */
  orKill<T>(work: Promise<T>): Promise<T> {
    const timer = setTimeout(() => {
      this.end(new Error(`it gave no answer for ${STUCK_S} s`));
      this.kill();
    }, STUCK_S * 1000);
    return work.finally(() => clearTimeout(timer));
  }

  /** Opens a blank tab in a browser context of its own. */
  async openTab(placing: object = {}): Promise<{ browserContextId: string; sessionId: string }> {
    const { browserContextId } = await this.send('Target.createBrowserContext');
    const { targetId } = await this.send('Target.createTarget', {
      url: 'about:blank',
      ...placing,
      browserContextId,
    });
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return { browserContextId, sessionId };
  }

  private receive({ id, result, error, method, params, sessionId }: Untyped): void {
    const call = this.calls.get(id);
    this.calls.delete(id);
    if (error) call?.reject(new Error(error.message));
    else if (call) call.resolve(result);
    else if (sessionId) this.emit(sessionId, method, params);
  }

  private end(death: Error): void {
    this.death ??= death;
    for (const { reject } of this.calls.values()) reject(death);
    this.calls.clear();
    this.emit('death');
  }
}
