// What a session is asked, to learn which line of the game changed a value. All of it is JSON.

/** A probe is a path of the state, or the truth of an invariant. */
export type Probe = { path: string } | { invariant: string };

/** `arm` comes before one tick, and `collect` after it. */
export type TraceRequest = { arm: Probe[] } | { collect: true };

/** These are the reasons why a change has no line. */
export type Untraced = 'unreachable' | 'too_large' | 'runtime' | 'disturbed' | 'budget';

/** The stack is the runtime's own text. An invariant also gets the paths that its write changed. */
export type TracedWrite = { stack: string; paths?: string[] } | { untraced: Untraced };

export interface TraceAnswer {
  /** `collect` gives one for each probe, in order. */
  writes: TracedWrite[];
  /** This counts the traps and the writes, which is what tracing costs. */
  work: number;
}
