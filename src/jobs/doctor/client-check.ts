// Runs the conformance suite on a linked program's client, since every other check relies on it.
import type { ClientCheck } from '../../runtimes/runtime.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { CheckContext } from './check-context.js';
import type { TrialSetup } from './trial-runner.js';

export async function checkClient(
  context: CheckContext,
  worker: WorkerClient,
  { scenario, seed, options, limits }: TrialSetup,
): Promise<ClientCheck[] | undefined> {
  if (!worker.game.protocol) return undefined;
  const checks = await worker.call('conform', { scenario, seed, options, limits });
  const failed = checks.find(({ status }) => status === 'failed');
  if (failed) {
    context.add({
      kind: 'broken_client',
      scenario,
      seed,
      message: `The client fails the check "${failed.check}". ${failed.message}`,
      advice: 'Mend the client first. Runback has the rules in docs/protocol.md.',
    });
  }
  return checks;
}
