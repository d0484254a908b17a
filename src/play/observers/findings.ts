// The instrument behind `analyze`: it shows the agents to the detectors, in one window only.
import type { Finding } from '../../motion/finding.js';
import type { Instrument } from '../../workers/observers.js';
import type { Sightings, SurveyNotes } from '../../workers/protocol.js';
import { readAgents } from '../agents.js';
import { HOOK } from '../call-state.js';
import { sketchAround, surveyState, watchMotion } from '../detect.js';
import { ContractError } from '../hook-results.js';
import type { Run } from '../run.js';

export const survey: Instrument = ({ spec, notes, game, calls, describe }) => {
  if (!spec.survey || !game.agents) return undefined;
  const { settings, tick: lastTick, motionFrom, standing } = spec.survey;
  const motion = motionFrom === undefined ? undefined : watchMotion(game, settings, motionFrom);
  const firstTick = motionFrom ?? lastTick;
  const seen: SurveyNotes = {};
  notes.survey = seen;
  let over = false;

  /** A broken hook spoils the survey, and not the run. */
  const attempt = (look: () => void): boolean => {
    try {
      look();
      return true;
    } catch (error) {
      const { hook, tick } = calls;
      calls.enter(HOOK.idle, tick);
      seen.problem ??= `${hook}() failed at tick ${tick}: ${describe(error)}`;
      return false;
    }
  };
  const conclude = (run: Run) => {
    over = true;
    const draw = (findings: Finding[]): Sightings => {
      const sightings: Sightings = { findings };
      attempt(() => {
        sightings.sketch = findings[0] && sketchAround(run, findings[0]);
      });
      return sightings;
    };
    seen.tick = run.tick;
    if (motion) {
      // The detectors' time is not the game hanging.
      run.enter(HOOK.idle);
      seen.motion = draw(motion.findings());
    }
    attempt(() => {
      seen.liveAgents = readAgents(run).length;
      if (standing) seen.standing = draw(surveyState(run, settings).findings);
    });
  };
  return {
    watch(run) {
      const { tick } = run;
      if (tick < firstTick) return firstTick;
      const look = () => {
        if (motion && !attempt(() => motion.watch(run))) over = true;
      };
      if (motion && !spec.from && (tick === firstTick || tick === lastTick)) onlyReading(run, look);
      else look();
      if (!over && tick >= lastTick) conclude(run);
      return over ? Infinity : tick + 1;
    },
    atEnd(run) {
      if (!over && run.tick >= firstTick) conclude(run);
    },
  };
};

/** An `agents` that sorts the world's list in place would be taken for a diverged replay. */
function onlyReading(run: Run, look: () => void): void {
  const before = run.hashState();
  look();
  if (run.hashState() === before) return;
  run.enter(HOOK.agents);
  throw new ContractError('agents() changed the world, which it must only read');
}
