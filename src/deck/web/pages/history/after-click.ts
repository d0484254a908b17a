// A press on a link takes the focus from a filter, which then applies. If the list were drawn anew
// before the release, the click would land on nothing.
import { go } from '../../address.js';

let isPressed = false;
let isDrawOwed = false;

function release(): void {
  isPressed = false;
  if (!isDrawOwed) return;
  isDrawOwed = false;
  setTimeout(() => dispatchEvent(new HashChangeEvent('hashchange')));
}

addEventListener('mousedown', ({ target, button }) => {
  isPressed = button === 0 && target instanceof Element && target.closest('a, button, tr') !== null;
});
addEventListener('mouseup', release);
addEventListener('dragend', release);

/** As `go`, but during a click the page is drawn only afterwards. Back returns to this address. */
export function goAfterClick(address: string): void {
  if (isPressed) {
    history.pushState(history.state, '', address);
    isDrawOwed = true;
  } else go(address);
}
