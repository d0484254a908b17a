import type { Summary, SymptomGroup } from '../../formats/plan-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { allowPatternOf, SYMPTOM_KINDS, type SymptomKind } from '../../formats/symptom.js';
import { BoundedGroups } from './bounded-groups.js';

const MAX_GROUPS_PER_KIND = 50;

/** Counts the runs that have each symptom. Their order never shows. */
export class SymptomTally {
  private readonly kinds = new Map<
    SymptomKind,
    { runs: number; groups: BoundedGroups<SymptomGroup> }
  >();
  private watched = 0;
  private withSymptoms = 0;

  add({ id: run, seed, symptoms }: RunRecord): void {
    if (!symptoms) return;
    this.watched++;
    if (symptoms.length === 0) return;
    this.withSymptoms++;
    const counted = new Set<string>();
    for (const symptom of symptoms) {
      const allow = allowPatternOf(symptom);
      const key = JSON.stringify([allow, symptom.site ?? null]);
      const ofKind = this.kinds.get(symptom.kind) ?? { runs: 0, groups: new BoundedGroups() };
      this.kinds.set(symptom.kind, ofKind);
      if (!counted.has(symptom.kind)) ofKind.runs++;
      const example = { ...symptom, allow, runs: 0, seed, run };
      ofKind.groups.update(key, (group) => ({
        ...(group && !isBetterExample(example, group) ? group : example),
        runs: (group?.runs ?? 0) + (counted.has(key) ? 0 : 1),
      }));
      counted.add(key).add(symptom.kind);
    }
  }

  /** Where no run was watched, nothing is known, which an empty list would not say. */
  summarize(): Pick<Summary, 'symptoms' | 'symptomRuns'> {
    const { watched, withSymptoms } = this;
    if (watched === 0) return {};
    const seen = SYMPTOM_KINDS.flatMap((kind) => {
      const ofKind = this.kinds.get(kind);
      return ofKind ? { kind, ...ofKind } : [];
    });
    return {
      symptoms: seen.flatMap(({ groups }) =>
        groups
          .list()
          .sort((a, b) => b.runs - a.runs || a.tick - b.tick)
          .slice(0, MAX_GROUPS_PER_KIND),
      ),
      symptomRuns: {
        watched,
        withSymptoms,
        byKind: Object.fromEntries(seen.map(({ kind, runs }) => [kind, runs])),
      },
    };
  }
}

/** An earlier tick is quicker to reach. */
const isBetterExample = (a: SymptomGroup, b: SymptomGroup) =>
  (a.tick - b.tick || a.seed - b.seed || (a.run < b.run ? -1 : 1)) < 0;
