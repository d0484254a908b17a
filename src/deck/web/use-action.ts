import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../errors.js';

/** Tells whether the user is still on the page. An answer that comes later must not move them. */
export function useIsShown(): () => boolean {
  const isShown = useRef(true);
  useLayoutEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );
  return () => isShown.current;
}

/** Runs one action at a time, and keeps the last one's error for the page to show. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const act = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({}),
      (error) => setState({ error: messageOf(error) }),
    );
  };
  return { ...state, act, dismiss: () => setState(({ busy }) => ({ busy })) };
}
