// Growth and freezes show only in a whole run, so a search at times plays one under the usual watch.
import type { PlayAgain } from '../observer.js';
import { Run, type RunRequest } from '../run.js';
import { symptoms } from '../symptoms/watch.js';
import type { Episode, EpisodePlan } from './episode.js';
import { sightingOfSymptom } from './findings.js';
import type { Player, SearchHost } from './player.js';
import type { SeedState } from './seed-state.js';

export async function watchLongRun(
  host: SearchHost,
  player: Player,
  state: SeedState,
  plan: EpisodePlan,
  setup: RunRequest['setup'],
): Promise<Episode> {
  const watch = symptoms(true, undefined, host);
  const episode = await player.play(state, { ...plan, endsRun: true }, [watch]);
  const { branch, calledUntil, lookout } = episode;
  const inputs = branch.logBetween(0, calledUntil);
  const playAgain: PlayAgain = async (atTick, observer) => {
    if (atTick > player.ticksLeft || host.isStopped) return undefined;
    const request = { setup, inputs, stop: { atTick }, skipMetrics: true };
    const counter = { onInputs: () => player.countTick() };
    const again = new Run(await host.openSession(true), request, state.seed, [observer, counter]);
    await again.play();
    await host.settle(again.tick, again.ending?.fault !== undefined);
    return again.outcome();
  };
  host.gameLog.isMuted = true;
  await watch.review?.(playAgain);
  host.gameLog.isMuted = false;
  const found = watch.result?.() ?? [];
  // A NaN spreads, and only the first is near its cause.
  const firstNan = found.find(({ kind }) => kind === 'nan');
  for (const symptom of found) {
    if (symptom.kind === 'nan' && symptom !== firstNan) continue;
    const isMoment = symptom.kind === 'nan' || symptom.kind === 'logged_error';
    const ticks = isMoment ? Math.min(symptom.tick + 1, calledUntil) : calledUntil;
    lookout.sightings.push(sightingOfSymptom(symptom, ticks));
  }
  return episode;
}
