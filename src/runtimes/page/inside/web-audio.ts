// An AudioContext is an offline one that never renders, so it is silent and needs no device.
import type { PageContext } from './context.js';
import { define, type Win, wrap } from './patch.js';

const SAMPLE_RATE = 44100;

export function silenceWebAudio(win: Win, { loop, after, globals: { clock } }: PageContext): void {
  class AudioContext extends win.OfflineAudioContext {
    readonly baseLatency = 0;
    readonly outputLatency = 0;
    #state: AudioContextState = 'running';
    #playedMs = 0;
    #sinceMs = clock.nowMs;

    constructor({ sampleRate = SAMPLE_RATE }: AudioContextOptions = {}) {
      super(2, 1, sampleRate);
      define(this, 'state', () => this.#state);
      define(this, 'currentTime', () => this.#timeMs() / 1000);
    }

    override async resume(): Promise<void> {
      this.#become('running');
    }

    override async suspend(): Promise<void> {
      this.#become('suspended');
    }

    async close(): Promise<void> {
      this.#become('closed');
    }

    getOutputTimestamp(): AudioTimestamp {
      return { contextTime: this.currentTime, performanceTime: clock.nowMs };
    }

    createMediaElementSource(): AudioNode {
      return this.createGain();
    }

    createMediaStreamSource(): AudioNode {
      return this.createGain();
    }

    createMediaStreamDestination(): AudioNode {
      return Object.assign(this.createGain(), { stream: new win.MediaStream() });
    }

    #timeMs(): number {
      return this.#playedMs + (this.#state === 'running' ? clock.nowMs - this.#sinceMs : 0);
    }

    #become(state: AudioContextState): void {
      if (state === this.#state) return;
      [this.#playedMs, this.#sinceMs, this.#state] = [this.#timeMs(), clock.nowMs, state];
      after(0, () => this.dispatchEvent(new Event('statechange')));
    }
  }
  Object.assign(win, { AudioContext });

  const endTimers = new WeakMap<AudioNode, number>();
  const endAt = (source: AudioNode, seconds: number) => {
    clock.clear(endTimers.get(source) ?? 0);
    const delayMs = (seconds - source.context.currentTime) * 1000;
    if (delayMs < Infinity)
      endTimers.set(
        source,
        after(delayMs, () => source.dispatchEvent(new Event('ended'))),
      );
  };
  for (const { prototype } of [win.AudioScheduledSourceNode, win.AudioBufferSourceNode]) {
    const names = Object.hasOwn(prototype, 'stop') ? 'start stop' : 'start';
    wrap(
      prototype,
      names,
      (native, name) =>
        function (...args) {
          if (!(this.context instanceof AudioContext)) return native.apply(this, args);
          const [when = 0, offset = 0, duration] = args;
          const whole = this.buffer && !this.loop ? this.buffer.duration - offset : Infinity;
          const lasts = name === 'stop' ? 0 : (duration ?? whole) / (this.playbackRate?.value ?? 1);
          return endAt(this, Math.max(when, this.context.currentTime) + lasts);
        },
    );
  }

  wrap(
    win.BaseAudioContext.prototype,
    'decodeAudioData',
    (native) =>
      function (data, onDecoded, onError) {
        const decoded = loop.hold(native.call(this, data) as Promise<AudioBuffer>);
        if (onDecoded || onError) decoded.then(onDecoded, onError ?? (() => {}));
        return decoded;
      },
  );
}
