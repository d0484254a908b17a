import './run-again.css';
import { go, link } from '../address.js';
import { post } from '../api.js';
import { useAction, useIsShown } from '../use-action.js';
import { ErrorNotice } from './notices.js';

/** Plays a run or a plan anew, and goes to Live. */
export function RunAgain({ id }: { id: string }) {
  const { busy, error, act, dismiss } = useAction();
  const isShown = useIsShown();
  const play = (current: boolean) => () =>
    act(() => post('/again', { id, current }).then(() => isShown() && go(link('live'))));
  return (
    <div class="run-again" aria-busy={busy}>
      <span class="muted">{busy ? 'Starting…' : 'Run again on'}</span>
      <button type="button" aria-label="Run again on the same build" onClick={play(false)}>
        the same build
      </button>
      <button type="button" aria-label="Run again on today's build" onClick={play(true)}>
        today's build
      </button>
      {error && <ErrorNotice message={error} onClose={dismiss} />}
    </div>
  );
}
