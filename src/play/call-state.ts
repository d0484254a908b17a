// Which call into the game is under way. It lives in a typed array, so that a supervising thread
// can read it while the game is stuck, and writing it costs almost nothing.
import { HOOKS, type Hook } from '../game/hooks.js';

export const HOOK = Object.fromEntries(HOOKS.map((hook, index) => [hook, index])) as Record<
  Hook,
  number
>;

const BEAT = 0;
const TICK = 1;
const CURRENT = 2;
const SEED = 3;
const STOP = 4;
const STOP_SEED = 5;
const AGENTS = 6;
const ENCODING_BEAT = 7;

export class CallState {
  static readonly BYTES = 8 * Int32Array.BYTES_PER_ELEMENT;
  private readonly cells: Int32Array;
  /** Hears of every call before it is made. */
  onEnter: (() => void) | undefined;

  constructor(buffer: ArrayBufferLike = new ArrayBuffer(CallState.BYTES)) {
    this.cells = new Int32Array(buffer);
  }

  enter(hook: number, tick: number): void {
    const { cells } = this;
    cells[BEAT] = (cells[BEAT] as number) + 1;
    cells[TICK] = tick;
    cells[CURRENT] = hook;
    if (this.onEnter !== undefined) this.onEnter();
  }

  /** The call has returned a state, and Runback is encoding it. */
  beginEncoding(): void {
    this.cells[ENCODING_BEAT] = this.cells[BEAT] as number;
  }

  get isEncoding(): boolean {
    return this.cells[ENCODING_BEAT] === this.cells[BEAT];
  }

  /** Changes with every call. */
  get beat(): number {
    return this.cells[BEAT] as number;
  }

  get tick(): number {
    return this.cells[TICK] as number;
  }

  get hookIndex(): number {
    return this.cells[CURRENT] as number;
  }

  get hook(): Hook {
    return HOOKS[this.hookIndex] as Hook;
  }

  get seed(): number {
    return (this.cells[SEED] as number) >>> 0;
  }

  set seed(seed: number) {
    this.cells[SEED] = seed;
  }

  /** For the run under way. */
  get stopRequested(): boolean {
    const { cells } = this;
    return cells[STOP] !== 0 || (cells[STOP_SEED] !== 0 && cells[STOP_SEED] === cells[SEED]);
  }

  /** For that run and all after it. */
  get allStopped(): boolean {
    return this.cells[STOP] !== 0;
  }

  stopAll(): void {
    Atomics.store(this.cells, STOP, 1);
  }

  /** Stops the run of one seed. 0: none. */
  stopSeed(seed: number): void {
    Atomics.store(this.cells, STOP_SEED, seed);
  }

  /** Someone is looking at the live run's agents. */
  get agentsWanted(): boolean {
    return this.cells[AGENTS] !== 0;
  }

  set agentsWanted(wanted: boolean) {
    Atomics.store(this.cells, AGENTS, wanted ? 1 : 0);
  }
}
