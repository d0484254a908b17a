import type { ComponentProps } from 'preact';
import { useEffect } from 'preact/hooks';
import { type Marker, markerBeside, timeOf } from './markers.js';
import type { ScrubberProps } from './scrubber.js';
import { Scrubber } from './scrubber.js';
import { SPEEDS } from './use-playback.js';

const PATHS = {
  play: 'M4 2l10 6-10 6z',
  pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  back: 'M3 3h2v10H3zM13 3v10L6 8z',
  forward: 'M11 3h2v10h-2zM3 3v10l7-5z',
};

function IconButton({ icon, ...button }: { icon: keyof typeof PATHS } & ComponentProps<'button'>) {
  return (
    <button type="button" {...button}>
      <svg viewBox="0 0 16 16" width="14" height="14" fill="currentColor" aria-hidden="true">
        <path d={PATHS[icon]} />
      </svg>
    </button>
  );
}

/** A control that the pointer left the focus on does not take Space, as one reached by Tab does. */
let focusIsFromPointer = false;
addEventListener(
  'pointerdown',
  () => {
    focusIsFromPointer = true;
  },
  true,
);
addEventListener(
  'keydown',
  ({ key }) => {
    focusIsFromPointer &&= key !== 'Tab';
  },
  true,
);

/** Keys work anywhere on the page, except where they already mean something. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const isSpace = event.key === ' ';
      const isControl = target.matches(isSpace ? 'select, button, summary' : 'select');
      const taken =
        target.matches('input:not([type=range])') ||
        (isControl && !(isSpace && focusIsFromPointer));
      if (event.ctrlKey || event.metaKey || event.altKey || taken || !actions[event.key]) return;
      event.preventDefault();
      // Some browsers click a focused button as Space is let go.
      if (isControl) target.blur();
      actions[event.key]?.(event);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

export function PlaybackControls(props: ScrubberProps) {
  const { playback, markers, chosen, onChoose } = props;
  const { lastTick, ticksPerSecond, playing, speed } = playback;
  const tick = Math.floor(playback.tick);
  const stride = ({ shiftKey }: KeyboardEvent) =>
    shiftKey ? Math.ceil(5 * (ticksPerSecond ?? 1)) : 1;
  const shift = (by: number) => playback.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  const choose = (marker: Marker | undefined) => marker && onChoose(marker);
  useKeys({
    ' ': playback.toggle,
    ArrowLeft: (event) => playback.step(-stride(event)),
    ArrowRight: (event) => playback.step(stride(event)),
    '[': () => shift(-1),
    ']': () => shift(1),
    p: () => choose(markerBeside(markers, -1, tick, chosen)),
    n: () => choose(markerBeside(markers, 1, tick, chosen)),
  });
  return (
    <div class="card playback-controls">
      <IconButton
        icon="back"
        aria-label="Step back"
        title="Step back (←)"
        onClick={() => playback.step(-1)}
      />
      <IconButton
        icon={playing ? 'pause' : 'play'}
        class="primary"
        aria-label={playing ? 'Pause' : 'Play'}
        title="Play or pause (space)"
        onClick={playback.toggle}
      />
      <IconButton
        icon="forward"
        aria-label="Step forward"
        title="Step forward (→)"
        onClick={() => playback.step(1)}
      />
      <Scrubber {...props} />
      <div class="position">
        <strong>{timeOf(tick, ticksPerSecond)}</strong>
        <small>
          tick {tick} of {lastTick}
        </small>
      </div>
      <select
        aria-label="Speed"
        title="Speed ([ and ])"
        value={speed}
        onChange={(event) => playback.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((times) => (
          <option key={times} value={times}>
            {times}×
          </option>
        ))}
      </select>
    </div>
  );
}
