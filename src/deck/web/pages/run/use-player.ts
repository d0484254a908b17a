// The clock that one or two films are shown by.
import { useEffect, useRef, useState } from 'preact/hooks';
import { noteInAddress } from '../../address.js';
import type { Film } from './film.js';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
const FRAMES_PER_SECOND = 24;

export interface Player {
  /** It has a fraction while playing, so that agents glide. */
  tick: number;
  lastTick: number;
  ticksPerSecond: number;
  playing: boolean;
  speed: number;
  seek(tick: number): void;
  /** Pauses, too. */
  step(ticks: number): void;
  toggle(): void;
  setSpeed(speed: number): void;
}

export function usePlayer(films: Film[], ticksPerSecond: number, firstTick: number): Player {
  const lastTick = Math.max(...films.map((film) => film.lastTick));
  const bounded = (tick: number) => Math.max(0, Math.min(lastTick, tick));
  const [tick, setTick] = useState(bounded(firstTick));
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(ticksPerSecond < 10 ? 4 : 1);
  const [, redraw] = useState(0);
  const now = useRef(tick);
  const moveTo = (to: number) => {
    now.current = bounded(to);
    setTick(now.current);
  };

  useEffect(() => moveTo(firstTick), [firstTick]);
  useEffect(() => {
    for (const film of films) {
      film.onChange = () => redraw((count) => count + 1);
      film.want(
        tick,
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
      if (films.every((film) => film.covers(next))) moveTo(next);
      if (now.current >= lastTick) setPlaying(false);
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [playing, speed, films]);
  // Browsers refuse an address that changes many times a second.
  useEffect(() => {
    const timer = setTimeout(() => noteInAddress({ tick: Math.floor(tick) }), 150);
    return () => clearTimeout(timer);
  }, [tick]);

  const step = (ticks: number) => {
    setPlaying(false);
    moveTo(Math.floor(now.current) + ticks);
  };
  const toggle = () => {
    if (playing) return step(0);
    if (tick >= lastTick) moveTo(0);
    setPlaying(true);
  };
  return { tick, lastTick, ticksPerSecond, playing, speed, seek: moveTo, step, toggle, setSpeed };
}
