// The doctor's instrument.
import { zoneOf } from '../../motion/sighting.js';
import { readAgents, readTerrain } from '../../play/agents.js';
import { realNow } from '../../play/ambient.js';
import { ABORTED } from '../../play/judge.js';
import { HOOK } from '../../play/pulse.js';
import { appendInputs } from '../../play/recording.js';
import type { Run } from '../../play/run.js';
import { captureState } from '../../play/snapshot.js';
import { hash } from '../../state/hash.js';
import type { ExamNotes, Observer } from '../exam.js';
import type { Instrument } from './instruments.js';

function call(run: Run, hook: 'zones' | 'metrics' | 'diagnostics'): unknown {
  run.enter(HOOK[hook]);
  return run.game[hook]?.(run.world);
}

const OBSERVE: Record<Observer, (run: Run) => unknown> = {
  fingerprint: (run) => run.checkpointHash(),
  agents: readAgents,
  zones: (run) => call(run, 'zones'),
  metrics: (run) => call(run, 'metrics'),
  diagnostics: (run) => call(run, 'diagnostics'),
  terrain(run) {
    const agents = readAgents(run);
    for (const zone of new Set(agents.length > 0 ? agents.map(zoneOf) : ['main'])) {
      readTerrain(run, zone)?.tileAt(0, 0);
    }
  },
};

export const examine: Instrument = ({ spec: { exam, replay }, notes, game }) => {
  if (!exam) return undefined;
  const { hashEvery, observe = [], observeEvery = 1, keepStates, saveAt = [] } = exam;
  const { stopAt = Infinity, stopAfterMs = Infinity } = exam;
  const seen: ExamNotes = {
    log: { ticks: [], inputs: [] },
    hashes: {},
    states: {},
    saves: {},
    hashMs: 0,
  };
  const startMs = realNow();
  notes.exam = seen;
  return {
    gate: exam.reload ? (run) => run.reload() : undefined,
    beforeTick: replay ? undefined : (tick, inputs) => appendInputs(seen.log, tick, inputs),
    watch(run) {
      const { tick } = run;
      if (tick % observeEvery === 0) for (const hook of observe) OBSERVE[hook](run);
      if (hashEvery && tick % hashEvery === 0) {
        const before = realNow();
        seen.hashes[tick] = hash(run.state());
        seen.hashMs += realNow() - before;
      }
      if (keepStates && tick >= keepStates[0] && tick <= keepStates[1])
        seen.states[tick] = run.state();
      if (saveAt.includes(tick)) {
        run.enter(HOOK.save);
        seen.saves[tick] = captureState(game, run.world);
      }
      if (tick >= stopAt || (stopAfterMs < Infinity && realNow() - startMs > stopAfterMs))
        run.end(ABORTED);
      return tick + 1;
    },
  };
};
