// The loads of elements: the document, images, scripts, style sheets and frames.
import type { Untyped } from '../../../game/contract.js';
import type { PageContext } from './context.js';
import { watchMedia } from './media.js';
import type { Load } from './page-loop.js';
import { define, intercept, type Win, wrap, wrapSetter } from './patch.js';

const LOADING = 'img,script,link,iframe,audio,video';
const SCRIPT_TYPE = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;

export function holdElementLoads(win: Win, context: PageContext): void {
  const { document } = win;
  const { loop } = context;
  const loads = new WeakMap<Element, Load>();
  /** These scripts were made by the game, and have not been fetched yet. */
  const madeScripts = new WeakSet<Element>();
  const watchMediaElement = watchMedia(win, context);

  const take = ({ target, type }: Event): boolean => {
    const element = target as Untyped;
    if (!element?.localName) return false;
    if (type === 'error') context.noteFailed(element, element.src || element.href || '');
    const load = loads.get(element) ?? (element.localName === 'img' ? loop.begin() : undefined);
    loads.delete(element);
    if (element.localName === 'link') loadFonts(document);
    load?.end(() => element.dispatchEvent(new Event(type)));
    return load !== undefined;
  };
  intercept(document, 'load error', take);

  const listened = new WeakSet<Element>();
  const watch = (element: Untyped): void => {
    const isDone = element.ownerDocument === document && endOf(element);
    if (!isDone) return;
    if (!listened.has(element)) intercept(element, 'load error', take);
    listened.add(element);
    // A second source replaces the first, whose load then ends with no event.
    loads.get(element)?.end();
    loads.set(element, loop.begin(isDone));
  };

  /** Gives the test for an end with no event, if the element is loading. */
  const endOf = (element: Untyped): (() => boolean) | undefined => {
    const { localName, isConnected } = element;
    const isRemoved = () => !element.isConnected;
    if (localName === 'audio' || localName === 'video') watchMediaElement(element);
    if (localName === 'img') {
      if (element.loading === 'lazy') element.loading = 'eager';
      return element.hasAttribute('src') || element.srcset ? () => element.complete : undefined;
    }
    if (!isConnected) return undefined;
    if (localName === 'link') {
      const isSheet = element.rel === 'stylesheet' && /^(text\/css)?$/.test(element.type);
      const isDone = () => isRemoved() || element.sheet?.href === element.href;
      return isSheet && element.href && !element.disabled ? isDone : undefined;
    }
    if (localName === 'iframe') {
      if (element.loading === 'lazy') element.loading = 'eager';
      return /^https?:/.test(element.src) || element.srcdoc ? isRemoved : undefined;
    }
    const isFetched =
      element.getAttribute('src') && SCRIPT_TYPE.test(element.type) && !element.noModule;
    return isFetched && madeScripts.delete(element) ? () => false : undefined;
  };

  const watchNew = (root: Element): void => {
    const inside = root.firstElementChild ? root.querySelectorAll(LOADING) : [];
    for (const element of root.matches?.(LOADING) ? [root, ...inside] : inside) {
      const isKnown = element.localName === 'img' ? listened.has(element) : loads.has(element);
      if (!isKnown) watch(element);
    }
  };
  new win.MutationObserver((records) => {
    for (const { addedNodes, target, attributeName } of records) {
      if (attributeName && (target as Element).matches('link,iframe')) watch(target);
      for (const node of addedNodes)
        if (node.nodeType === Node.ELEMENT_NODE) watchNew(node as Element);
    }
  }).observe(document, { childList: true, subtree: true, attributeFilter: ['src', 'href'] });

  // An element that is in no document loads too.
  const waiting = new WeakMap<Element, string>();
  const setSource = (element: Element, source: string, set: () => void): void => {
    const start = () => {
      waiting.delete(element);
      set();
      if (element.matches('img,script,audio,video')) watch(element);
    };
    // While the page is being parsed, an added script would race with the page's own.
    if (madeScripts.has(element) && document.readyState !== 'complete') {
      waiting.set(element, new URL(source, document.baseURI).href);
      loop.inTurn(start);
    } else start();
  };
  const scriptSource = Object.getOwnPropertyDescriptor(win.HTMLScriptElement.prototype, 'src');
  define(
    win.HTMLScriptElement.prototype,
    'src',
    (script) => waiting.get(script) ?? scriptSource?.get?.call(script),
    (script, source) => setSource(script, source, () => scriptSource?.set?.call(script, source)),
  );
  wrapSetter(win.HTMLImageElement.prototype, 'src', setSource);
  wrapSetter(win.HTMLMediaElement.prototype, 'src', setSource);
  wrap(
    win.Element.prototype,
    'setAttribute',
    (native) =>
      function (...args) {
        if (args[0] === 'src') setSource(this, args[1], () => native.apply(this, args));
        else native.apply(this, args);
      },
  );
  wrapSetter(win.Element.prototype, 'innerHTML', (element, html, set) => {
    set();
    if (!element.isConnected && /<(img|audio|video)/i.test(html)) watchNew(element);
  });

  // Added scripts run in the order in which they were added, and not as they arrive.
  const setAsync = Object.getOwnPropertyDescriptor(win.HTMLScriptElement.prototype, 'async')?.set;
  wrapSetter(win.HTMLScriptElement.prototype, 'async', () => {});
  wrap(
    win.Document.prototype,
    'createElement',
    (native) =>
      function (...args) {
        const element = native.apply(this, args) as Element;
        if (element.localName === 'script') {
          madeScripts.add(element);
          setAsync?.call(element, false);
        } else if (element.localName === 'img') intercept(element, 'load error', take);
        return element;
      },
  );

  // A frame's load is awaited through its element.
  const page = win === window ? loop.begin() : undefined;
  intercept(win, 'load', () => {
    if (win.location.href === 'about:blank') return false;
    loadFonts(document);
    loop.inTurn(() => win.dispatchEvent(new Event('load')));
    loop.inTurn(() => win.dispatchEvent(new PageTransitionEvent('pageshow')));
    page?.end();
    return true;
  });
  // This ends the loading with no `load` event.
  win.stop = () => {};
}

/** A font loads when a real frame first needs it, so all are loaded now. */
function loadFonts({ fonts }: Document): void {
  fonts.forEach((face) => {
    if (face.status === 'unloaded' || face.status === 'loading') face.load().catch(() => {});
  });
}
