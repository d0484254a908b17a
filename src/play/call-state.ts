// This state says which call into the game is under way. It is a typed array, so that the supervisor
// can read it while the game is stuck, and writing it costs almost nothing.
import { HOOKS, type Hook } from '../game/hooks.js';

export const HOOK = Object.fromEntries(HOOKS.map((hook, index) => [hook, index])) as Record<
  Hook,
  number
>;

const CALL_COUNT = 0;
const TICK = 1;
const CURRENT = 2;
const RUN_NUMBER = 3;
const STOP = 4;
const STOP_RUN = 5;
const AGENTS = 6;
const ENCODING_CALL = 7;

export class CallState {
  static readonly BYTES = 8 * Int32Array.BYTES_PER_ELEMENT;
  private readonly cells: Int32Array;
  /** This listener is told of every call before it is made. */
  onEnter: (() => void) | undefined;

  constructor(buffer: ArrayBufferLike = new ArrayBuffer(CallState.BYTES)) {
    this.cells = new Int32Array(buffer);
  }

  enter(hook: number, tick: number): void {
    const { cells } = this;
    cells[CALL_COUNT] = (cells[CALL_COUNT] as number) + 1;
    cells[TICK] = tick;
    cells[CURRENT] = hook;
    if (this.onEnter !== undefined) this.onEnter();
  }

  /** The call has returned a state, and Runback is encoding it. */
  beginEncoding(): void {
    this.cells[ENCODING_CALL] = this.cells[CALL_COUNT] as number;
  }

  get isEncoding(): boolean {
    return this.cells[ENCODING_CALL] === this.cells[CALL_COUNT];
  }

  /** The count rises with every call, so a supervisor can tell a stuck call from many quick ones. */
  get callCount(): number {
    return this.cells[CALL_COUNT] as number;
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

  /** The number of the run under way, which its client gave it. */
  get runNumber(): number {
    return this.cells[RUN_NUMBER] as number;
  }

  set runNumber(runNumber: number) {
    this.cells[RUN_NUMBER] = runNumber;
  }

  /** Whether the run under way must stop. */
  get stopRequested(): boolean {
    const { cells } = this;
    return cells[STOP] !== 0 || (cells[STOP_RUN] !== 0 && cells[STOP_RUN] === cells[RUN_NUMBER]);
  }

  /** Whether that run and all after it must stop. */
  get allStopped(): boolean {
    return this.cells[STOP] !== 0;
  }

  stopAll(): void {
    Atomics.store(this.cells, STOP, 1);
  }

  stopRun(runNumber: number): void {
    Atomics.store(this.cells, STOP_RUN, runNumber);
  }

  /** Someone is looking at the live run's agents. */
  get agentsWanted(): boolean {
    return this.cells[AGENTS] !== 0;
  }

  set agentsWanted(wanted: boolean) {
    Atomics.store(this.cells, AGENTS, wanted ? 1 : 0);
  }
}
