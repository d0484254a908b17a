// The doctor's instrument.
import { realNow } from '../../play/ambient.js';
import { ABORTED } from '../../play/judge.js';
import { HOOK } from '../../play/pulse.js';
import { appendInputs } from '../../play/recording.js';
import type { Run } from '../../play/run.js';
import { captureState } from '../../play/snapshot.js';
import { hash } from '../../state/hash.js';
import type { Exam, ExamNotes } from '../exam.js';
import { inspector, OBSERVE } from './inspect.js';
import type { Instrument } from './instruments.js';

function reloader({ every, first, last }: NonNullable<Exam['reload']>) {
  return (run: Run) =>
    run.tick >= first && run.tick <= last && (run.tick - first) % every === 0
      ? run.reload()
      : undefined;
}

export const examine: Instrument = ({ spec: { exam, replay }, notes, game }) => {
  if (!exam) return undefined;
  const { hashEvery, observe = [], observeEvery = 1, keepStates, saveAt = [] } = exam;
  const { stopAt = Infinity, stopAfterMs = Infinity } = exam;
  const seen: ExamNotes = {
    log: { ticks: [], inputs: [] },
    hashes: {},
    states: {},
    saves: {},
    setupMs: 0,
  };
  const fittedMs = realNow();
  let startMs: number | undefined;
  const inspect = exam.inspect && inspector(exam.inspect, seen);
  notes.exam = seen;
  return {
    gate: exam.reload && reloader(exam.reload),
    beforeTick: replay ? undefined : (tick, inputs) => appendInputs(seen.log, tick, inputs),
    watch(run) {
      const { tick } = run;
      if (startMs === undefined) {
        startMs = realNow();
        seen.setupMs = startMs - fittedMs;
      }
      inspect?.(run, tick >= stopAt);
      if (tick % observeEvery === 0) for (const hook of observe) OBSERVE[hook](run, observe);
      if (hashEvery && tick % hashEvery === 0) seen.hashes[tick] = hash(run.state());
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
