// The loads that a script begins with a call: requests, decoding, compilation and databases.
import type { Untyped } from '../../../game/contract.js';
import type { Load, PageLoop } from './page-loop.js';
import { define, intercept, type Win, wrap } from './patch.js';

const PROGRESS_EVENTS = 'readystatechange progress load error timeout loadend';

const realFrame = requestAnimationFrame.bind(window);

export function holdCallLoads(win: Win, loop: PageLoop): void {
  const hold = (owner: unknown, names: string) =>
    wrap(
      owner,
      names,
      (native) =>
        function (...args) {
          return loop.hold(native.apply(this, args) as Promise<unknown>);
        },
    );
  hold(win, 'fetch createImageBitmap');
  hold(win.Response.prototype, 'arrayBuffer blob bytes formData json text');
  hold(win.Blob.prototype, 'arrayBuffer bytes text');
  hold(win.HTMLImageElement.prototype, 'decode');
  hold(win.FontFace.prototype, 'load');
  hold(Object.getPrototypeOf(win.document.fonts), 'load');
  // A step's turn comes only when no font is in flight.
  define(
    Object.getPrototypeOf(win.document.fonts),
    'ready',
    (fonts) => new Promise((resolve) => loop.inTurn(() => resolve(fonts))),
  );
  hold(win.StorageManager?.prototype, 'estimate persist persisted');
  hold(win.Permissions.prototype, 'query');
  hold(win.WebAssembly, 'compile instantiate');
  hold(
    win.SubtleCrypto?.prototype,
    'decrypt deriveBits deriveKey digest encrypt exportKey importKey sign verify',
  );
  hold(win.CacheStorage?.prototype, 'delete has keys match open');
  hold(win.Cache?.prototype, 'add addAll delete keys match matchAll put');
  hold(win.IDBFactory.prototype, 'databases');
  hold(win.OffscreenCanvas.prototype, 'convertToBlob');
  hold(win.OfflineAudioContext.prototype, 'startRendering');
  hold(win.Worklet?.prototype, 'addModule');
  // The response may itself be held, and would wait for a compilation that waits for it.
  wrap(
    win.WebAssembly,
    'compileStreaming instantiateStreaming',
    (native) =>
      async (source, ...rest) =>
        loop.hold(native(await source, ...rest) as Promise<unknown>),
  );
  wrap(
    win.HTMLCanvasElement.prototype,
    'toBlob',
    (native) =>
      function (callback, ...rest) {
        let load: Load | undefined;
        native.call(this, (blob: Blob) => load?.end(() => callback(blob)), ...rest);
        load = loop.begin();
      },
  );
  holdStreams(win);
  holdProgress(win, loop, 'XMLHttpRequest', 'send');
  holdProgress(
    win,
    loop,
    'FileReader',
    'readAsArrayBuffer readAsBinaryString readAsDataURL readAsText',
  );
  define(win.XMLHttpRequest.prototype, 'timeout', () => 0);
  waitForDatabases(win, loop);
  waitForObservers(win, loop);
}

/** A body comes in one piece, since the sizes of its pieces depend on the machine. */
function holdStreams(win: Win): void {
  const native = Object.getOwnPropertyDescriptor(win.Response.prototype, 'body')?.get;
  const streams = new WeakMap<Response, ReadableStream>();
  define(win.Response.prototype, 'body', (response: Response) => {
    const body = native?.call(response);
    if (!body || response.url === '') return body;
    const pull = async (controller: ReadableStreamDefaultController) => {
      controller.enqueue(new win.Uint8Array(await response.arrayBuffer()));
      controller.close();
    };
    if (!streams.has(response))
      streams.set(response, new win.ReadableStream({ pull }, { highWaterMark: 0 }));
    return streams.get(response);
  });
}

/** How often progress is reported depends on the machine, so the game gets only the events of the end. */
function holdProgress(
  win: Win,
  loop: PageLoop,
  name: 'XMLHttpRequest' | 'FileReader',
  starts: string,
): void {
  const Native: Untyped = win[name];
  const loads = new WeakMap<EventTarget, Load>();
  const blocking = new WeakSet<EventTarget>();
  const take = (target: Untyped, event: Event): boolean => {
    const load = loads.get(target);
    const { type, lengthComputable, loaded, total } = event as ProgressEvent;
    if (!load) return false;
    const again = (as: string) =>
      load.steps.push(() =>
        target.dispatchEvent(new win.ProgressEvent(as, { lengthComputable, loaded, total })),
      );
    if (type === 'load') again('progress');
    if (type !== 'progress' && target.readyState === Native.DONE) again(type);
    if (type === 'loadend') load.end();
    return true;
  };
  const Held = class extends Native {
    constructor() {
      super();
      intercept(this as Untyped, PROGRESS_EVENTS, (event) => take(this, event));
    }
  };
  Object.assign(win, { [name]: Object.defineProperty(Held, 'name', { value: name }) });
  wrap(
    Native.prototype,
    starts,
    (native) =>
      function (...args) {
        native.apply(this, args);
        // A listener of `loadstart` may have aborted it already.
        if (!blocking.has(this) && this.readyState === 1) loads.set(this, loop.begin());
      },
  );
  wrap(
    Native.prototype,
    'open abort',
    (native, method) =>
      function (...args) {
        loads.get(this)?.steps.splice(0);
        loads.get(this)?.end();
        loads.delete(this);
        if (method === 'open') blocking[args.length > 2 && !args[2] ? 'add' : 'delete'](this);
        return native.apply(this, args);
      },
  );
}

/** A transaction lives only during its own events, so those cannot be held. They come in order anyway. */
function waitForDatabases(win: Win, loop: PageLoop): void {
  const waitFor = (owner: unknown, names: string, ends: string) =>
    wrap(
      owner,
      names,
      (native) =>
        function (...args) {
          const work = native.apply(this, args) as EventTarget;
          const load = loop.begin();
          for (const type of ends.split(' ')) work.addEventListener(type, () => load.end());
          return work;
        },
    );
  waitFor(win.IDBFactory.prototype, 'open deleteDatabase', 'success error blocked');
  waitFor(win.IDBDatabase.prototype, 'transaction', 'complete abort');
}

/** An observer first reports at a real frame. */
function waitForObservers(win: Win, loop: PageLoop): void {
  if (win !== window) return;
  for (const { prototype } of [win.ResizeObserver, win.IntersectionObserver]) {
    wrap(
      prototype,
      'observe',
      (native) =>
        function (...args) {
          // It starts in its turn, so that it reports at the same point of every play.
          loop.inTurn(() => {
            native.apply(this, args);
            const load = loop.begin();
            realFrame(() => realFrame(() => load.end()));
          });
        },
    );
  }
}
