// A playback is the one clock of one or two open runs.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Address } from '../../address.js';
import type { OpenRun } from './use-open-run.js';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256];
const FRAMES_PER_SECOND = 24;

export interface Playback {
  /** The tick has a fraction while playing, so that agents move smoothly. */
  tick: number;
  lastTick: number;
  /** The rate is null for a turn-based game. */
  ticksPerSecond: number | null;
  playing: boolean;
  speed: number;
  seek(tick: number): void;
  /** `goTo` and `step` also pause. */
  goTo(tick: number): void;
  step(ticks: number): void;
  toggle(): void;
  setSpeed(speed: number): void;
}

/** Playback starts at the address's tick, or else at `defaultTick`, once a run is open. */
export function usePlayback(
  openRuns: OpenRun[],
  query: Address['query'],
  defaultTick: number,
): Playback {
  const buffers = openRuns.map(({ buffer }) => buffer);
  const rate = openRuns[0]?.viewed.ticksPerSecond ?? null;
  const ticksPerSecond = rate ?? 1;
  const lastTick = Math.max(0, ...buffers.map((buffer) => buffer.lastTick));
  const bounded = (tick: number) => Math.max(0, Math.min(lastTick, tick));
  const [tick, setTick] = useState(0);
  const [playing, setPlaying] = useState(false);
  const [chosenSpeed, setSpeed] = useState<number>();
  const speed = chosenSpeed ?? (rate === null ? 2 : rate < 10 ? 4 : 1);
  const [, redraw] = useState(0);
  const now = useRef(tick);
  const moveTo = (to: number) => {
    now.current = bounded(to);
    setTick(now.current);
  };

  useLayoutEffect(
    () => moveTo(/^\d+$/.test(query.tick ?? '') ? Number(query.tick) : defaultTick),
    [buffers[0], buffers[1], query],
  );
  // A replay that diverges may end sooner than its record.
  useLayoutEffect(() => moveTo(now.current), [lastTick]);
  useEffect(
    () => () => {
      for (const buffer of buffers) {
        buffer.onChange = () => {};
        buffer.cancel();
      }
    },
    [buffers[0], buffers[1]],
  );
  useEffect(() => {
    for (const buffer of buffers) {
      buffer.onChange = () => redraw((count) => count + 1);
      buffer.prefetch(
        now.current,
        playing ? Math.max(1, Math.round((ticksPerSecond * speed) / FRAMES_PER_SECOND)) : undefined,
      );
    }
  });
  useEffect(() => {
    if (!playing) return;
    let before = performance.now();
    let request = requestAnimationFrame(function advance(time) {
      const next =
        now.current + (Math.max(0, Math.min(100, time - before)) / 1000) * ticksPerSecond * speed;
      before = time;
      // The clock waits for the frames, so that no tick is skipped unseen.
      if (buffers.every((buffer) => buffer.covers(next))) moveTo(next);
      if (now.current >= lastTick) setPlaying(false);
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [playing, speed, openRuns]);

  const goTo = (to: number) => {
    setPlaying(false);
    moveTo(to);
  };
  const step = (ticks: number) => goTo(Math.floor(now.current) + ticks);
  const toggle = () => {
    if (playing) return step(0);
    if (tick >= lastTick) moveTo(0);
    setPlaying(true);
  };
  return {
    tick,
    lastTick,
    ticksPerSecond: rate,
    playing,
    speed,
    seek: moveTo,
    goTo,
    step,
    toggle,
    setSpeed,
  };
}
