// Back and Forward return to where a page was scrolled. The browser cannot do that by itself, since
// a page is short until its answer has come.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Address } from './address.js';

const USER_INPUTS = ['wheel', 'touchstart', 'mousedown', 'keydown'];

history.scrollRestoration = 'manual';

/** Names the browser's current history entry. */
function entryKey(): string {
  if (!history.state?.place) history.replaceState({ place: `place-${Math.random()}` }, '');
  return history.state.place;
}

export function usePlace(address: Address): void {
  const shown = useRef('');
  useLayoutEffect(() => {
    const key = entryKey();
    const saved = sessionStorage.getItem(key);
    const left = new AbortController();
    const { signal } = left;
    const view = JSON.stringify([address.page, address.id, address.query.offset]);
    if (saved === null && view !== shown.current) scrollTo(0, 0);
    shown.current = view;

    // Parts of a page arrive one by one, so the place is held until the user takes over.
    let holding = saved !== null;
    const growth = new ResizeObserver(() => holding && scrollTo(0, Number(saved)));
    growth.observe(document.body);
    const release = () => {
      holding = false;
    };
    for (const name of USER_INPUTS) addEventListener(name, release, { signal, passive: true });
    const note = () => {
      const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
      const isHeld = scrollY === Number(saved) || (scrollY < Number(saved) && isAtEnd);
      if (history.state?.place !== key || (holding && isHeld)) return;
      release();
      sessionStorage.setItem(key, String(scrollY));
    };
    if (holding) scrollTo(0, Number(saved));
    else note();
    addEventListener('scroll', note, { signal });
    return () => {
      left.abort();
      growth.disconnect();
    };
  }, [address]);
}
