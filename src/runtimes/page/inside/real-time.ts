// Notes where a game uses a feature that keeps time of its own. It changes nothing of the feature.

import type { RealTimeFeature } from '../../../formats/real-time.js';
import type { Untyped } from '../../../game/contract.js';
import { type Win, wrap, wrapSetter } from './patch.js';

const CSS_EVENT = /^(webkit)?(transition|animation)(run|start|iteration|end|cancel)$/i;
const CSS_HANDLERS = ['ontransitionend', 'onanimationend', 'onanimationiteration'];
/** A stack is costly, so only a feature's first calls are noted. */
const MOST_CALLS = 8;

export function watchRealTime(
  win: Win,
  send: (feature: RealTimeFeature, stack: string) => void,
): void {
  const calls = new Map<RealTimeFeature, number>();
  const note = (feature: RealTimeFeature, stack?: string) => {
    const count = calls.get(feature) ?? 0;
    calls.set(feature, count + 1);
    if (count < MOST_CALLS) send(feature, stack ?? stackHere());
  };
  const watch = (
    owner: string,
    method: string,
    feature: RealTimeFeature,
    counts = (_target: Untyped) => true,
  ) =>
    wrap(
      (win as Untyped)[owner]?.prototype,
      method,
      (native) =>
        function (...args) {
          if (counts(this)) note(feature);
          return native.apply(this, args);
        },
    );

  for (const name of ['Worker', 'SharedWorker', 'BroadcastChannel'] as const) {
    if (!win[name]) continue;
    (win as Untyped)[name] = new Proxy(win[name], {
      construct(native, args, target) {
        note(name);
        return Reflect.construct(native, args, target);
      },
    });
  }
  for (const name of ['ResizeObserver', 'IntersectionObserver', 'PerformanceObserver'] as const)
    watch(name, 'observe', name);
  watch('Worklet', 'addModule', 'Worklet');
  watch('HTMLVideoElement', 'requestVideoFrameCallback', 'requestVideoFrameCallback');
  watch('SpeechSynthesis', 'speak', 'speechSynthesis');
  watch('LockManager', 'request', 'navigator.locks');
  watch('Geolocation', 'getCurrentPosition watchPosition', 'navigator.geolocation');
  watch('MediaDevices', 'getUserMedia', 'getUserMedia');
  watch('ServiceWorkerContainer', 'register', 'A service worker');
  watch('Element', 'animate', 'A Web Animation');
  watch('HTMLMediaElement', 'play', 'A video', (media) => media.localName === 'video');

  // A frame's `load` reaches the document, and not the window.
  win.document.addEventListener(
    'load',
    ({ target }: Untyped) => {
      if (target.localName !== 'iframe' || target.contentDocument) return;
      // A frame from the network is refused, and runs nothing.
      if (target.hasAttribute('sandbox') || target.src.startsWith('data:'))
        note('A frame of another origin', '');
    },
    true,
  );
  watchListeners(win, note);
}

function watchListeners(win: Win, note: (feature: RealTimeFeature, stack?: string) => void): void {
  // Libraries listen for `scroll` in pages that never scroll, so only an event that arrives counts.
  const scrollStacks = new WeakMap<EventTarget, string>();
  const onScroll = (event: Event) => {
    const path = event.isTrusted ? event.composedPath() : [];
    const stack = path.map((target) => scrollStacks.get(target)).find(Boolean);
    if (stack) note('A scroll event', stack);
  };
  win.addEventListener('scroll', onScroll, true);

  const onListen = (target: EventTarget, type: string) => {
    if (type === 'scroll') scrollStacks.set(target, stackHere());
    else if (CSS_EVENT.test(type)) note('A CSS transition or animation');
  };
  wrap(
    win.EventTarget.prototype,
    'addEventListener',
    (native) =>
      function (...args) {
        onListen(this ?? win, String(args[0]));
        return native.apply(this, args);
      },
  );
  for (const owner of [win, win.Document.prototype, win.HTMLElement.prototype]) {
    for (const name of ['onscroll', ...CSS_HANDLERS]) {
      wrapSetter(owner, name, (target, handler, setNative) => {
        if (handler) onListen(target ?? win, name.slice(2));
        setNative();
      });
    }
  }
}

const stackHere = (): string => String(new Error().stack);
