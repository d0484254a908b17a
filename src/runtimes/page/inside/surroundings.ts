// What a page meets around it: no network, no dialogs, empty storage, and no way to leave.
import type { Untyped } from '../../../game/contract.js';
import type { PageContext } from './context.js';
import { define, intercept, type Win, wrap } from './patch.js';

/** The browser sends these when it likes, and a page that is being replaced could save at them. */
const WINDOW_EVENTS =
  'resize pageshow pagehide beforeunload unload visibilitychange freeze online offline';

export function fixSurroundings(win: Win, context: PageContext): void {
  intercept(win, WINDOW_EVENTS);
  intercept(win, 'focus blur', ({ target }) => target === win);
  define(win.Navigator.prototype, 'onLine', () => true);
  Object.assign(win, {
    alert() {},
    print() {},
    close() {},
    open: () => null,
    confirm: () => true,
    prompt: (_message: string, preset?: string) => String(preset || 'Player'),
  });
  // These refuse a made-up event, and the game would be blamed for the rejection.
  const grant = (owner: unknown, names: string) => wrap(owner, names, () => async () => {});
  grant(win.Element.prototype, 'requestFullscreen webkitRequestFullscreen requestPointerLock');
  grant(win.Element.prototype, 'setPointerCapture releasePointerCapture');
  grant(win.Document.prototype, 'exitFullscreen');
  grant(win.ScreenOrientation.prototype, 'lock');
  grant(win.Clipboard?.prototype, 'write writeText');
  // A service worker would answer requests in place of the build.
  wrap(win.ServiceWorkerContainer?.prototype, 'register', () => () => new Promise(() => {}));
  refuseConnections(win, context);
  if (win === window) holdNavigation(win, context);
}

export function emptyStorage(): void {
  localStorage.clear();
  sessionStorage.clear();
  window.name = '';
  // The browser's own cookies would expire by the real date.
  const cookies = new Map<string, { pair: string; endMs: number }>();
  const alive = () => [...cookies.values()].filter(({ endMs }) => !(endMs <= Date.now()));
  define(
    Document.prototype,
    'cookie',
    () =>
      alive()
        .map(({ pair }) => pair)
        .join('; '),
    (_document, line) => {
      const [pair = ''] = String(line).split(';');
      const [, age] = /;\s*max-age=(-?\d+)/i.exec(line) ?? [];
      const [, date = ''] = /;\s*expires=([^;]*)/i.exec(line) ?? [];
      const endMs = age ? Date.now() + Number(age) * 1000 : Date.parse(date);
      cookies.set(pair.replace(/=.*/s, '').trim(), { pair: pair.trim(), endMs });
    },
  );
}

function holdNavigation(win: Win, { leave }: PageContext): void {
  (win as Untyped).navigation.addEventListener('navigate', (event: Untyped) => {
    const { destination, navigationType, downloadRequest } = event;
    if (destination.sameDocument) return;
    event.preventDefault();
    if (downloadRequest !== null) return;
    const isReload = navigationType === 'reload' || destination.url === win.location.href;
    const where = destination.url.replace(`${win.location.origin}/`, '/');
    leave(`the page ${isReload ? 'reloaded itself' : `went to ${where}`}, which ends a run`);
  });
}

/** The driver refuses requests. These connections are not requests, or fail at no fixed time. */
function refuseConnections(win: Win, { loop, noteBlocked }: PageContext): void {
  const refused = (name: 'WebSocket' | 'EventSource', events: () => Event[]) => {
    const Native: Untyped = win[name];
    class Refused extends win.EventTarget {
      readonly url: string;
      readonly protocol = '';
      readonly bufferedAmount = 0;
      readyState = 0;

      constructor(url: string | URL) {
        super();
        this.url = new URL(url, win.location.href).href;
        noteBlocked(this.url);
        loop.inTurn(() => {
          this.close();
          for (const event of events()) {
            this.dispatchEvent(event);
            (this as Untyped)[`on${event.type}`]?.(event);
          }
        });
      }

      send(): void {}

      close(): void {
        this.readyState = Native.CLOSED;
      }
    }
    const { CONNECTING, OPEN, CLOSING, CLOSED } = Native;
    for (const owner of [Refused, Refused.prototype])
      Object.assign(owner, { CONNECTING, OPEN, CLOSING, CLOSED });
    Object.assign(win, { [name]: Refused });
  };
  refused('WebSocket', () => [new Event('error'), new win.CloseEvent('close', { code: 1006 })]);
  refused('EventSource', () => [new Event('error')]);

  win.Navigator.prototype.sendBeacon = (url) => {
    noteBlocked(new URL(url, win.location.href).href);
    return false;
  };

  // A connection that may use only relays, and knows of none, sends nothing.
  class RTCPeerConnection extends win.RTCPeerConnection {
    constructor(settings?: RTCConfiguration) {
      super({ iceTransportPolicy: 'relay' });
      noteBlocked([settings?.iceServers?.[0]?.urls ?? []].flat()[0] ?? 'webrtc:');
    }

    override setConfiguration(): void {}

    override async addIceCandidate(): Promise<void> {}
  }
  Object.assign(win, { RTCPeerConnection, webkitRTCPeerConnection: RTCPeerConnection });
  for (const name of ['WebTransport', 'WebSocketStream', 'cookieStore'])
    Reflect.deleteProperty(win, name);
}
