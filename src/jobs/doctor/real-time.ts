// Names what a game uses that its runtime cannot hold still, or only simulates.
import { describeUse, isUnheld, nameUse, type RealTimeUse } from '../../formats/real-time.js';
import type { RunRecord } from '../../formats/run-record.js';
import type { Diagnosis } from './diagnosis.js';

export class RealTimeUses {
  /** Each use is kept under its name, with the first run that had it. */
  private readonly uses = new Map<string, RealTimeUse & { scenario: string; seed: number }>();

  add({ realTimeUses = [], scenario, seed }: RunRecord): void {
    for (const use of realTimeUses)
      if (!this.uses.has(nameUse(use))) this.uses.set(nameUse(use), { ...use, scenario, seed });
  }

  warnings(): Diagnosis[] {
    return [...this.uses.values()].filter(isUnheld).map(({ feature, ...place }) => ({
      kind: 'real_time',
      ...place,
      call: feature,
      message: describeUse({ feature, site: place.site }),
      advice:
        'A run that depends on it may not replay. Keep what it gives out of the state, or have the game do without it under test, as with a query in `page`.',
    }));
  }

  notes(): { kind: 'simulated'; message: string }[] {
    return [...this.uses.values()]
      .filter((use) => !isUnheld(use))
      .map((use) => ({ kind: 'simulated', message: describeUse(use) }));
  }
}

/** Says what may have caused an `unseeded` fault, where the game's calls cannot be intercepted. */
export function blameUnheld(
  { path }: Diagnosis,
  { realTimeUses = [], runtime }: RunRecord,
): Partial<Diagnosis> {
  const start = `Something outside the seed decides ${path ? `\`${path}\`` : 'the state'}`;
  if (runtime === 'program')
    return {
      advice: `${start}, such as the clock, threads, or a generator that is not seeded. Seed each from the run's seed, and count ticks in place of time.`,
    };
  const [likeliest, ...others] = realTimeUses.filter(isUnheld);
  if (!likeliest)
    return {
      advice: `${start}, such as a measure of real time or memory. Take it out, or list the field in \`ignore\` if the game never reads it.`,
    };
  const also =
    others.length > 0 ? ` If it is not that, see ${others.map(nameUse).join(', ')}.` : '';
  return {
    call: likeliest.feature,
    site: likeliest.site,
    advice: `${start}, most likely this: ${describeUse(likeliest)}${also}`,
  };
}
