import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { PlanRecord, Summary, SymptomGroup } from '../formats/plan-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import { NONE } from '../store/traits.js';
import { type ColumnOf, FIGURE, muted, runsOf, tableOf, tag } from './cells.js';
import { count, optionWords } from './format-value.js';
import { nanSteps } from './query-commands.js';
import type { Section } from './result-view.js';
import { seedName } from './seed-wording.js';
import {
  allowLine,
  describeSymptom,
  HOW_TO_ALLOW,
  symptomDetails,
  symptomTick,
} from './symptom-wording.js';

const FIRST_GROUPS = 12;

type Watched = Pick<Summary, 'finished' | 'symptoms' | 'symptomRuns'>;

/** A part is a plan, a side or a cell. Its runs can be listed if they are all of a plan's. */
interface Part extends Watched {
  label?: string;
  planId?: string;
}

type Row = SymptomGroup & Pick<Part, 'label' | 'planId'>;

export const planSymptoms = (plan: PlanRecord) => sectionOf([{ ...plan, planId: plan.id }]);

export const comparisonSymptoms = ({ a, b }: ComparisonRecord) =>
  sectionOf([
    { ...a, label: 'A', planId: undefined },
    { ...b, label: 'B', planId: undefined },
  ]);

export const sweepSymptoms = ({ cells }: SweepRecord) =>
  sectionOf(cells.map((cell) => ({ ...cell, label: optionWords(cell.values) })));

function sectionOf(parts: Part[]): Section | undefined {
  const sum = (of: (part: Part) => number | undefined) =>
    parts.reduce((all, part) => all + (of(part) ?? 0), 0);
  const finished = sum((part) => part.finished);
  const watched = sum((part) => part.symptomRuns?.watched);
  if (finished === 0) return undefined;
  const unwatched =
    watched < finished &&
    `Not looked for in ${count(finished - watched, 'run')}, which an older Runback or another harness played.`;
  const rows = parts.flatMap(({ symptoms = [], label, planId }) =>
    symptoms.map((group): Row => ({ ...group, label, planId })),
  );
  const notes = (...said: (string | false)[]) => said.filter(Boolean).join(' ');
  if (rows.length === 0) {
    const note = notes(watched > 0 && `None in ${count(watched, 'run')}.`, unwatched);
    return { title: 'Symptoms', weight: 'main', note };
  }
  const affected = sum((part) => part.symptomRuns?.withSymptoms);
  return {
    title: `Symptoms, in ${affected} of ${count(watched, 'run')}`,
    weight: 'main',
    note: notes(unwatched, 'They change no verdict of a run.', HOW_TO_ALLOW),
    code: allowLine(rows.slice(0, FIRST_GROUPS).map(({ allow }) => allow)),
    table: { ...tableOf(rows, COLUMNS), first: FIRST_GROUPS },
  };
}

const COLUMNS: ColumnOf<Row>[] = [
  ['In', ({ label }) => label ?? ''],
  ['Kind', ({ kind }) => tag(kind, 'warn')],
  [
    'Runs',
    ({ runs, planId, allow, site, kind }) =>
      planId
        ? {
            kind: 'count',
            text: String(runs),
            link: runsOf(planId, {
              symptom: allow,
              site: kind === 'logged_error' ? (site ?? NONE) : undefined,
            }),
          }
        : String(runs),
    FIGURE,
  ],
  [
    'Symptom',
    (group) => {
      const text = symptomDetails(group);
      return [describeSymptom(group), text && { kind: 'aside', text }];
    },
  ],
  ['Example', (group) => muted(`${seedName(group.seed)}, ${symptomTick(group)}`)],
  [
    '',
    ({ run: id, ...symptom }) => ({
      kind: 'command',
      words: nanSteps(id, [symptom])[0]?.words ?? ['show', id],
      link: { page: 'run', id, query: { tick: symptom.tick }, label: 'Open the run' },
    }),
  ],
];
