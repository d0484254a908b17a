// Adds a fault to the context, with the further diagnosis that its kind needs.

import type { CallSite } from '../../runtimes/node/doctor/interceptors.js';
import { advise } from './advice.js';
import type { Baseline } from './baseline.js';
import { diagnose } from './diagnose.js';
import { diagnoseLoad } from './diagnose-load.js';
import type { Diagnosis } from './diagnosis.js';
import type { Mismatch } from './mismatch.js';
import { blameUnheld } from './real-time.js';

export async function addMismatch(baseline: Baseline, mismatch: Mismatch): Promise<Diagnosis> {
  const explain = mismatch.kind === 'save_incomplete' ? diagnoseLoad : diagnose;
  const found = await explain(baseline.runner, mismatch, baseline.previous);
  await addFault(baseline, found);
  return found;
}

export async function addFault({ context, runner, played, results }: Baseline, fault: Diagnosis) {
  const needsSite = fault.kind === 'unseeded' && !context.known('unseeded');
  // The fault is kept first, since time may run out while its site is looked for.
  context.add(fault);
  if (!needsSite) return;
  if (!context.can('interception')) {
    Object.assign(fault, blameUnheld(fault, results.played.record));
    return;
  }
  // Where the bot's inputs differ, the bot must get to play that tick.
  const stopAt = (fault.tick ?? 0) + (/^inputs\b/.test(fault.path ?? '') ? 1 : 0);
  const { intercept } = await runner.play({ ...played, intercept: { stopAt }, stopAt });
  // An unseeded call cannot be perturbed. The likeliest began last, since the others had long done no harm.
  const isCrypto = ({ call }: CallSite) => Number(call.startsWith('crypto.'));
  const [likeliest, ...others] = (intercept?.unseeded ?? []).sort(
    (a, b) => b.tick - a.tick || isCrypto(b) - isCrypto(a),
  );
  if (!likeliest) return;
  const { call, site, librarySite } = likeliest;
  const otherSites = others.length > 0 ? others.map((it) => it.site) : undefined;
  Object.assign(fault, advise({ ...fault, call, site, librarySite, otherSites }));
}
