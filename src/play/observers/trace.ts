import type { Channel, ObservedRun, Observer } from '../observer.js';

/** The state or the inputs of a tick go with it as text. `reported` is the JSON of a `Reported`. */
export type TraceStep =
  { kind: 'state'; tick: number; reported: string } | { kind: 'inputs'; tick: number };

/** Sends the state, what the game reported and the inputs at every tick. */
export function trace(_settings: true, channel: Channel<TraceStep>): Observer<undefined> {
  let traced: ObservedRun;
  // Both steps may wait for the requester to read, which is not the game hanging.
  return {
    onTick(run) {
      traced = run;
      const { tick, telemetry } = run;
      const state = run.state();
      run.beginOwnWork();
      const reported = JSON.stringify(telemetry.reportedAt(tick));
      channel.queue({ kind: 'state', tick, reported }, JSON.stringify(state));
      return tick + 1;
    },
    onInputs(tick, inputs) {
      traced.beginOwnWork();
      channel.queue({ kind: 'inputs', tick }, JSON.stringify(inputs));
    },
  };
}
