import { useState } from 'preact/hooks';
import { messageOf } from '../../errors.js';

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
