// What a spec may ask to be watched during a run. Each instrument tells the parent as it goes, or
// leaves what it saw in the run's notes.
import type { Game } from '../game/contract.js';
import { type CallState, HOOK } from '../play/call-state.js';
import { verifyCheckpoints } from '../play/checkpoints.js';
import { readReplayEnd } from '../play/divergence.js';
import { survey } from '../play/observers/findings.js';
import { beacon } from '../play/observers/live.js';
import { scan } from '../play/observers/scan.js';
import type { RunSpec, Watcher } from '../play/run.js';
import { realNow } from '../play/time/virtual-globals.js';
import { examine } from '../runtimes/node/doctor/examine.js';
import { queue, send } from './child/channel.js';
import type { PlayRequest, RunNotes } from './protocol.js';

export interface Rig {
  spec: PlayRequest;
  notes: RunNotes;
  game: Game;
  calls: CallState;
  /** An error, with its stack in the game's source. */
  describe(error: unknown): string;
}

/** Nothing where the spec does not ask for it. */
export type Instrument = (
  rig: Rig,
) => ({ watch?: Watcher } & Pick<RunSpec, 'gate' | 'beforeTick' | 'atEnd'>) | undefined;

const checkpoints: Instrument = ({ spec, notes }) => {
  if (!spec.replay) return undefined;
  notes.checkpoints = { lastGoodTick: null, failedTick: null, matched: 0 };
  return { watch: verifyCheckpoints(spec.replay.checkpoints, notes.checkpoints) };
};

const end: Instrument = ({ spec, notes }) => {
  if (!spec.noteEnd) return undefined;
  return {
    atEnd(run) {
      notes.end = readReplayEnd(run);
    },
  };
};

const trace: Instrument = ({ spec, calls }) => {
  if (!spec.trace) return undefined;
  // Waiting for the parent to read is not the game hanging, so both enter `idle`.
  return {
    beforeTick(tick, inputs) {
      calls.enter(HOOK.idle, tick);
      queue('inputs', String(tick), JSON.stringify(inputs));
    },
    watch(run) {
      const { tick, telemetry } = run;
      const state = run.state();
      calls.enter(HOOK.idle, tick);
      const reported = telemetry.reportedAt(tick);
      queue('state', String(tick), JSON.stringify(state), JSON.stringify(reported));
      return tick + 1;
    },
  };
};

const capture: Instrument = ({ spec: { captureAt, replay }, notes }) => {
  if (captureAt === undefined) return undefined;
  let tried = false;
  const watch: Watcher = (run) => {
    if (run.tick < captureAt) return captureAt;
    if (run.tick === captureAt && !tried) {
      tried = true;
      notes.captured = run.capture();
    }
    return Infinity;
  };
  // The call that gets the bot's inputs may take the process down, and the log with it.
  const beforeTick = (tick: number, inputs: unknown) => {
    if (tick === captureAt) send('inputs', String(tick), JSON.stringify(inputs));
  };
  // A fault in `status` ends the run before its watchers see that tick.
  return { watch, atEnd: watch, beforeTick: replay ? undefined : beforeTick };
};

const outcome: Instrument = ({ spec, notes }) => {
  if (!spec.noteOutcome) return undefined;
  return {
    watch({ status, tick }) {
      if (!status.outcome) return tick + 1;
      notes.outcomeTick = tick;
      return Infinity;
    },
  };
};

const PROGRESS_EVERY_MS = 100;

const progress: Instrument = ({ spec }) => {
  if (!spec.progress) return undefined;
  let toldAt = realNow();
  let stride = 1;
  return {
    watch({ tick }) {
      const elapsed = realNow() - toldAt;
      toldAt += elapsed;
      stride = Math.max(
        1,
        Math.min(stride * 4, Math.floor((stride * PROGRESS_EVERY_MS) / elapsed)),
      );
      send('progress', String(tick));
      return tick + stride;
    },
  };
};

const INSTRUMENTS = [
  checkpoints,
  scan,
  trace,
  capture,
  end,
  outcome,
  survey,
  examine,
  progress,
  beacon,
];

export function fitInstruments(
  rig: Rig,
): Pick<RunSpec, 'watchers' | 'gate' | 'beforeTick' | 'atEnd'> {
  const fitted = INSTRUMENTS.flatMap((instrument) => instrument(rig) ?? []);
  return {
    watchers: fitted.flatMap(({ watch }) => watch ?? []),
    gate: fitted.find(({ gate }) => gate)?.gate,
    beforeTick: fitted.find(({ beforeTick }) => beforeTick)?.beforeTick,
    atEnd(run) {
      for (const { atEnd } of fitted) atEnd?.(run);
    },
  };
}
