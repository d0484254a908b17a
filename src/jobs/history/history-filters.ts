import { RunbackError, usageError } from '../../errors.js';
import { VERDICTS } from '../../formats/run-record.js';
import { SYMPTOM_KINDS } from '../../formats/symptom.js';
import { didYouMean, matchName } from '../../game/nearest.js';
import { FINDING_KINDS } from '../../motion/finding.js';
import type { Job } from '../../schedule/job.js';
import { readResults } from '../../store/results.js';
import { TABLES, type Table } from '../../store/tables.js';
import { type TraitFilter, traitsWanted } from '../../store/traits.js';
import { checkValues, RULES } from '../option-rules.js';

export interface HistoryFilters extends TraitFilter {
  /** The kind is `runs`, `plans`, `comparisons`, `sweeps` or `explorations`. */
  kind?: string;
  scenario?: string;
  verdict?: string;
  plan?: string;
  /** Default: 20. */
  limit?: number;
  offset?: number;
}

const { text, number } = RULES;
export const FILTER_RULES = {
  ...{ kind: text, scenario: text, verdict: text, plan: text, reason: text, site: text },
  ...{ milestone: text, exact: RULES.boolean, finding: text, task: text, metric: text },
  symptom: text,
  ...{ min: number, max: number, below: number, limit: RULES.limit, offset: RULES.offset },
};

/** Gives the kinds to list, and the filter with its names spelled as they are stored. */
export async function checkFilters(job: Job, asked: HistoryFilters) {
  const { limit = 20, offset = 0, reason, site, milestone, task, metric, min, max, below } = asked;
  const { exact } = asked;
  checkValues(asked, FILTER_RULES);
  for (const [name, value] of Object.entries({ min, max, below })) {
    if (value !== undefined && metric === undefined)
      throw usageError(`${name} bounds a metric. Name the metric too.`);
  }
  const finding = needOneOf('kind of finding', asked.finding, FINDING_KINDS);
  if (task !== undefined && finding === undefined) {
    throw usageError(`task is a finding's. Name the finding too: ${FINDING_KINDS.join(', ')}.`);
  }
  const [symptomKind, ...pattern] = asked.symptom?.split(':') ?? [];
  const known = needOneOf('kind of symptom', symptomKind, SYMPTOM_KINDS);
  const symptom = known && [known, ...pattern].join(':');
  const traits = {
    reason,
    site,
    milestone,
    symptom,
    finding,
    task,
    metric,
    min,
    max,
    below,
    exact,
  };
  const verdict = needOneOf('verdict', asked.verdict, VERDICTS);
  const kind = needOneOf('kind', asked.kind, TABLES) as Table | undefined;
  const onlyRuns = verdict || asked.plan !== undefined || traitsWanted(traits).length > 0;
  if (onlyRuns && kind && kind !== 'runs') {
    throw usageError(`Only the scenario filters ${kind}. Drop the other filters, or list runs.`);
  }
  const kinds: readonly Table[] = kind ? [kind] : onlyRuns ? ['runs'] : TABLES;
  const scenario =
    asked.scenario === undefined ? undefined : await needScenario(job, asked.scenario);
  return { kinds, limit, offset, filter: { scenario, verdict, ...traits } };
}

function needOneOf(what: string, typed: string | undefined, names: readonly string[]) {
  if (typed === undefined) return undefined;
  const name = matchName(String(typed), names);
  if (name) return name;
  throw usageError(`"${typed}" is not a ${what}. ${didYouMean(String(typed), names)}`);
}

/** The game is asked only about a name that the store lacks: an alias, or one not played yet. */
async function needScenario(job: Job, typed: string): Promise<string> {
  const stored = readResults(job.store, (results) => results.scenarios());
  const known = matchName(typed, stored);
  if (known !== undefined) return known;
  try {
    const worker = await job.startCurrentWorker();
    return (await worker.call('describe', typed, {})).scenarios[0]?.name as string;
  } catch (error) {
    if (!(error instanceof RunbackError) || error.kind === 'usage') throw error;
    throw usageError(`No stored run has the scenario "${typed}". ${didYouMean(typed, stored)}`);
  }
}
