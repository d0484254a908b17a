import { useEffect } from 'preact/hooks';
import { type Moment, timeOf } from './moments.js';
import { Scrubber } from './scrubber.js';
import { type Player, SPEEDS } from './use-player.js';
import type { Screen } from './use-screen.js';

const PATHS = {
  play: 'M4 2l10 6-10 6z',
  pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  back: 'M3 3h2v10H3zM13 3v10L6 8z',
  forward: 'M11 3h2v10h-2zM3 3v10l7-5z',
};

function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg viewBox="0 0 16 16" width="14" height="14" fill="currentColor" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** Keys work anywhere on the page, except where they already mean something. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const taken =
        event.key === ' '
          ? 'input:not([type=range]), select, button, summary'
          : 'input:not([type=range]), select';
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        target.matches(taken) ||
        !actions[event.key]
      )
        return;
      event.preventDefault();
      actions[event.key]?.(event);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

interface TransportProps {
  screens: Screen[];
  player: Player;
  /** In tick order. */
  moments: Moment[];
  onChoose(moment: Moment): void;
}

export function Transport(props: TransportProps) {
  const { player, moments, onChoose } = props;
  const { lastTick, ticksPerSecond, playing, speed } = player;
  const tick = Math.floor(player.tick);
  const stride = ({ shiftKey }: KeyboardEvent) =>
    shiftKey ? Math.ceil(5 * (ticksPerSecond ?? 1)) : 1;
  const shift = (by: number) => player.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  const choose = (moment: Moment | undefined) => moment && onChoose(moment);
  useKeys({
    ' ': player.toggle,
    ArrowLeft: (event) => player.step(-stride(event)),
    ArrowRight: (event) => player.step(stride(event)),
    '[': () => shift(-1),
    ']': () => shift(1),
    p: () => choose(moments.findLast((moment) => moment.tick < tick)),
    n: () => choose(moments.find((moment) => moment.tick > tick)),
  });
  return (
    <div class="card transport">
      <button
        type="button"
        aria-label="Step back"
        title="Step back (←)"
        onClick={() => player.step(-1)}
      >
        <Icon name="back" />
      </button>
      <button
        type="button"
        class="primary"
        aria-label={playing ? 'Pause' : 'Play'}
        title="Play or pause (space)"
        onClick={player.toggle}
      >
        <Icon name={playing ? 'pause' : 'play'} />
      </button>
      <button
        type="button"
        aria-label="Step forward"
        title="Step forward (→)"
        onClick={() => player.step(1)}
      >
        <Icon name="forward" />
      </button>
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
        onChange={(event) => player.setSpeed(Number(event.currentTarget.value))}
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
