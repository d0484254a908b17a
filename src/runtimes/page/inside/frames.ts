// One tick is one animation frame, which comes after the tick's timers.
import type { GameClock } from '../../../play/time/game-clock.js';
import type { PageLoop, Step } from './page-loop.js';

export class Frames {
  /** These run at the end of every frame. */
  readonly atEnd: Step[] = [];
  private readonly clock: GameClock;
  private readonly loop: PageLoop;
  private readonly callbacks = new Map<number, FrameRequestCallback>();
  private lastId = 0;

  constructor(clock: GameClock, loop: PageLoop) {
    this.clock = clock;
    this.loop = loop;
  }

  readonly request = (callback: FrameRequestCallback): number => {
    if (typeof callback !== 'function')
      throw new TypeError("A frame's callback must be a function");
    this.callbacks.set(++this.lastId, callback);
    return this.lastId;
  };

  readonly cancel = (id: number): void => {
    this.callbacks.delete(Number(id));
  };

  /** Sets the timer of the next frame. `after` runs once its callbacks have. */
  schedule(after: Step[] = []): void {
    const callback = () => {
      const { nowMs } = this.clock;
      const [first, ...others] = Array.from(
        this.callbacks.keys(),
        (id) => () => this.call(id, nowMs),
      );
      this.loop.addSteps([...others, ...after, ...this.atEnd]);
      first?.();
    };
    this.clock.add({ callback, delayMs: null, repeats: false, immediate: false });
  }

  private call(id: number, nowMs: number): void {
    const callback = this.callbacks.get(id);
    this.callbacks.delete(id);
    callback?.(nowMs);
  }
}
