// Audio and video elements load as they do for a player, and play silently on the game's clock.
import type { PageContext } from './context.js';
import { define, intercept, type Win, wrap } from './patch.js';

const LOADED_EVENTS = [
  'durationchange',
  'loadedmetadata',
  'loadeddata',
  'canplay',
  'canplaythrough',
];
const NATIVE_EVENTS = `${LOADED_EVENTS.join(' ')} loadstart progress suspend stalled abort emptied error`;

interface Playback {
  /** The position was `fromS` at the game time `sinceMs`, which is unset while paused. */
  fromS: number;
  sinceMs?: number;
  timer?: number;
  isLoading?: boolean;
}

/** Gives a function that is told of each element which may have begun to load. */
export function watchMedia(win: Win, context: PageContext): (media: HTMLMediaElement) => void {
  const {
    loop,
    after,
    globals: { clock },
  } = context;
  const { prototype } = win.HTMLMediaElement;
  const playbacks = new WeakMap<HTMLMediaElement, Playback>();
  const fire = (media: HTMLMediaElement, type: string) => media.dispatchEvent(new Event(type));

  const playbackOf = (media: HTMLMediaElement): Playback => {
    const playback = playbacks.get(media) ?? { fromS: 0 };
    if (!playbacks.has(media)) intercept(media, NATIVE_EVENTS);
    playbacks.set(media, playback);
    return playback;
  };

  const positionOf = (media: HTMLMediaElement): number => {
    const { fromS, sinceMs = clock.nowMs } = playbackOf(media);
    return fromS + (clock.nowMs - sinceMs) / 1000;
  };

  const seek = (media: HTMLMediaElement, fromS: number, plays: boolean): void => {
    const playback = playbackOf(media);
    clock.clear(playback.timer ?? 0);
    Object.assign(playback, { fromS, sinceMs: plays ? clock.nowMs : undefined });
    if (!plays || playback.isLoading || !(media.duration > 0 && media.duration < Infinity)) return;
    playback.timer = after((media.duration - fromS) * 1000, () => {
      seek(media, media.loop ? 0 : media.duration, media.loop);
      if (!media.loop) fire(media, 'ended');
    });
  };

  const watch = (media: HTMLMediaElement): void => {
    const playback = playbackOf(media);
    if (playback.isLoading || !(media.src || media.querySelector('source'))) return;
    playback.isLoading = true;
    const autoplays = media.autoplay;
    if (autoplays) media.autoplay = false;
    if (media.preload !== 'auto') media.preload = 'auto';
    const isLoaded = () => media.readyState >= media.HAVE_FUTURE_DATA;
    const hasFailed = () => media.error !== null || media.networkState === media.NETWORK_NO_SOURCE;
    const load = loop.begin(
      () => isLoaded() || hasFailed() || media.networkState === media.NETWORK_EMPTY,
    );
    load.steps.push(() => {
      playback.isLoading = false;
      if (hasFailed() && media.src) context.noteFailed(media, media.src);
      seek(media, playback.fromS, autoplays || !media.paused);
      for (const type of isLoaded() ? LOADED_EVENTS : ['error']) fire(media, type);
    });
  };

  define(prototype, 'paused', (media) => playbackOf(media).sinceMs === undefined);
  define(prototype, 'ended', (media) => media.paused && positionOf(media) >= media.duration);
  define(prototype, 'currentTime', positionOf, (media, seconds) =>
    seek(media, Number(seconds), !media.paused),
  );
  prototype.play = async function (this: HTMLMediaElement) {
    if (!this.paused) return;
    seek(this, this.ended ? 0 : positionOf(this), true);
    after(0, () => ['play', 'playing'].map((type) => fire(this, type)));
  };
  prototype.pause = function (this: HTMLMediaElement) {
    if (!this.paused) after(0, () => fire(this, 'pause'));
    seek(this, positionOf(this), false);
  };
  wrap(
    prototype,
    'load',
    (native) =>
      function () {
        native.call(this);
        seek(this, 0, false);
        watch(this);
      },
  );
  wrap(
    win.Node.prototype,
    'cloneNode',
    (native) =>
      function (deep) {
        const copy = native.call(this, deep);
        if (copy instanceof win.HTMLMediaElement && copy.ownerDocument === win.document)
          watch(copy);
        return copy;
      },
  );
  win.Audio = new Proxy(win.Audio, {
    construct(Native, args, newTarget) {
      const media = Reflect.construct(Native, args, newTarget);
      watch(media);
      return media;
    },
  });
  return watch;
}
