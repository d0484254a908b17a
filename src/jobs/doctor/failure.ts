// Diagnoses the faults that need no second trial: the game crashed, or a hook broke the contract.
import { RunbackError } from '../../errors.js';
import type { Fault } from '../../formats/run-record.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { Diagnosis } from './diagnosis.js';
import type { TrialResult } from './trial-runner.js';

/** An error in these is the game's own. In any other hook, it is the adapter's. */
const PLAYING_HOOKS = ['create', 'bot', 'tick', 'background', 'module'];

/** The result must have a fault. */
export function failureOf({ record, faultPath }: TrialResult): Diagnosis {
  const { verdict, reason, scenario, seed } = record;
  const { tick, hook, site, kind } = record.fault as Fault;
  const inAdapter = kind === 'error' && !PLAYING_HOOKS.includes(hook);

  return {
    kind: inAdapter ? 'hook_failed' : verdict,
    scenario,
    seed,
    tick,
    hook,
    // A path leads into a hook's result, and `tick` has none.
    ...(faultPath && hook !== 'tick' && { path: faultPath }),
    ...(site && { site }),
    message: reason,
    advice: inAdapter
      ? `Mend \`${hook}\`. Until then, whatever calls it fails, and cannot be checked.`
      : 'Mend this first: a run that faults cannot be checked.',
  };
}

/** Opens each menu, and gives each of its choices to the option that it is for. */
export async function checkMenus(
  worker: WorkerClient,
  request: { scenario: string; words: string[] },
  seed: number,
): Promise<Diagnosis | undefined> {
  const { scenario } = request;
  for (const { name } of (await worker.call('describe', scenario, {})).menus) {
    let choice: string | undefined;
    try {
      const { option, choices } = await worker.call('menu', name, request);
      const { options } = await worker.call('resolve', request, { accepts: [] });
      for (const { value, label } of choices) {
        choice = label;
        await worker.call('renew', scenario, { ...options, [option]: value });
      }
    } catch (error) {
      if (!(error instanceof RunbackError)) throw error;
      // The game's refuse() may want a word that a menu does not take.
      if (error.kind === 'usage' && choice === undefined) continue;
      return {
        kind: 'hook_failed',
        scenario,
        seed,
        hook: 'menus',
        path: `menus.${name}`,
        message: choice ? `Its choice "${choice}" is refused. ${error.message}` : error.message,
        advice: `Have \`menus.${name}\` give a list of { value, label } that its option takes.`,
      };
    }
  }
  return undefined;
}
