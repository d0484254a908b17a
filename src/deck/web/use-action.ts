import { useState } from 'preact/hooks';
import { messageOf } from '../../errors.js';

/** What a button sets going: one at a time, with the last one's error kept for the page to show. */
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
