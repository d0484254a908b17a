import { TIMEOUT_LIMITS } from '../formats/run-record.js';
import type { Symptom } from '../formats/symptom.js';
import type { Replay } from './replay.js';

/** Plays a stored run or a snapshot file to its last tick, and gives the symptoms that it shows. */
export async function symptomsOf(replay: Replay): Promise<Symptom[]> {
  const { run, origin, lastTick = 0 } = replay.source;
  const watched = replay.with({ skipMetrics: false, checkpoints: undefined, snapshot: undefined });
  const timedOut = run && run.verdict in TIMEOUT_LIMITS && lastTick === run.ticks;
  const frozenFor = timedOut && lastTick - (frozenIn(run.symptoms)?.tick ?? 0);
  const { record } = await watched.play({
    observers: { symptoms: frozenFor ? { frozenFor } : true },
  });
  const frozen = origin?.frozenFor && (await staysFrozen(watched, origin.frozenFor));
  return [...(record.symptoms ?? []), ...(frozen ? [frozen] : [])];
}

export function frozenIn(symptoms: Symptom[] | undefined): Symptom | undefined {
  return symptoms?.find(({ kind }) => kind === 'frozen');
}

/**
 * Any game that waits for input stands still once a log ends. So the bot plays on from the replay's
 * last tick, and the game is frozen there only if the bot cannot move it in `frozenFor` ticks.
 */
export async function staysFrozen(replay: Replay, frozenFor: number): Promise<Symptom | undefined> {
  const { lastTick = 0 } = replay.source;
  const { record, observed } = await replay.play({
    botFrom: lastTick,
    stop: { atTick: lastTick + frozenFor },
    observers: { symptoms: { frozenFor }, outcomeTick: true },
  });
  const frozen = frozenIn(record.symptoms);
  const isOver = observed.outcomeTick !== undefined;
  return frozen && frozen.tick <= lastTick && !isOver ? frozen : undefined;
}
