import type { CallSite } from '../../runtimes/node/doctor/exam.js';
import { advise } from './advice.js';
import type { Diagnosis } from './diagnose.js';
import type { Patient } from './fault-checks.js';

/**
 * Gives an `unseeded` fault its site. Chance cannot be nudged, so this is the call that began last
 * before the plays parted: one that had long been made did no harm until then.
 */
export async function traceChance({ lab, played }: Patient, fault: Diagnosis): Promise<Diagnosis> {
  // Where the bot's inputs part, the bot must get to play that tick.
  const stopAt = (fault.tick ?? 0) + (/^inputs\b/.test(fault.path ?? '') ? 1 : 0);
  const { spied } = await lab.play({ ...played, spy: true, stopAt });
  const isCrypto = ({ call }: CallSite) => Number(call.startsWith('crypto.'));
  const [likeliest, ...others] = (spied?.unseeded ?? []).sort(
    (a, b) => b.tick - a.tick || isCrypto(b) - isCrypto(a),
  );
  if (!likeliest) return fault;
  const { call, site, librarySite } = likeliest;
  const otherSites = others.length > 0 ? others.map((it) => it.site) : undefined;
  return advise({ ...fault, call, site, librarySite, otherSites });
}
