// A launch may take longer than the user stays on the page, so its state outlives the page.
import { useLayoutEffect, useState } from 'preact/hooks';
import type { FormRefusal } from '../../../../errors.js';
import type { Launch } from '../../../launch.js';
import { go, link } from '../../address.js';
import { post } from '../../api.js';
import { useIsShown } from '../../use-action.js';
import { refusalIn } from './refusal.js';

interface LaunchState {
  busy?: boolean;
  refusal?: FormRefusal;
  /** The user left and came back while it was starting. */
  started?: boolean;
}

let state: LaunchState = {};
let show: ((state: LaunchState) => void) | undefined;

function update(next: LaunchState): void {
  state = next;
  show?.(next);
}

export function useLaunch() {
  const [, setShown] = useState(state);
  const isShown = useIsShown();
  useLayoutEffect(() => {
    show = setShown;
    setShown(state);
    return () => {
      show = undefined;
      state = { busy: state.busy };
    };
  }, []);
  const start = (launch: Launch) => {
    if (state.busy) return;
    update({ busy: true });
    post('/launch', launch).then(
      () => {
        update({ started: show !== undefined && !isShown() });
        if (isShown()) go(link('live'));
      },
      (error) => update({ refusal: refusalIn(error) }),
    );
  };
  return { ...state, start, dismiss: () => update({ busy: state.busy }) };
}
