// The address holds the filters, under the names that `runback history` takes.

import { VERDICTS } from '../../../../formats/run-record.js';
import { SYMPTOM_KINDS } from '../../../../formats/symptom.js';
import type { History } from '../../../../jobs/history/history.js';
import { FINDING_KINDS } from '../../../../motion/finding.js';
import { NONE, reasonGroup } from '../../../../store/traits.js';
import { type Address, go, link } from '../../address.js';
import type { Query } from '../../api.js';
import { OptionList } from '../../components/layout.js';
import { goAfterClick } from './after-click.js';

/** These filters fit only runs. Each maps to the words that go before its value. */
export const RUN_FILTERS = {
  plan: 'in',
  verdict: 'verdict',
  reason: 'reason',
  site: 'at',
  milestone: 'reached',
  finding: 'finding',
  task: 'task',
  symptom: 'symptom',
  metric: 'metric',
  min: 'at least',
  max: 'at most',
  below: 'below',
};

/** Removing a filter also removes those that narrow it. */
const NARROWING: Record<string, string[]> = { finding: ['task'], metric: ['min', 'max', 'below'] };

type FilterQuery = Address['query'];

/** The new address drops the offset, since that counted other runs. */
function changed(query: FilterQuery, changes: Query): string {
  const next: Query = { ...query, ...changes, offset: undefined };
  for (const [name, narrowing] of Object.entries(NARROWING)) {
    if (name in changes && !changes[name]) for (const other of narrowing) next[other] = undefined;
  }
  // A bar of a plan asks for a whole text, and what is typed is a part.
  if (changes.reason || changes.milestone || !(next.reason || next.milestone))
    next.exact = undefined;
  return link('history', '', next);
}

interface FiltersProps {
  query: FilterQuery;
  /** The inputs suggest values from this answer. */
  seen: History | undefined;
  ofRuns: boolean;
}

export function Filters({ query, seen, ofRuns }: FiltersProps) {
  const choice = (label: string, name: string, values: readonly string[], also: Query = {}) => (
    <label class="field">
      {label}
      <select
        value={query[name] ?? ''}
        onChange={({ currentTarget }) =>
          go(changed(query, { [name]: currentTarget.value, ...also }))
        }
      >
        <option value="">Any</option>
        <OptionList values={values.concat(query[name] || [])} />
      </select>
    </label>
  );
  const typed = (label: string, name: string, suggested?: string[]) => (
    <label class={`field ${name}`}>
      {label}
      <input
        aria-label={label}
        {...(suggested ? { list: `known-${name}` } : { inputMode: 'decimal' })}
        defaultValue={query[name] ?? ''}
        ref={(input) => {
          // Text that is being typed must survive an answer that arrives meanwhile.
          if (input && input.dataset.asked !== (query[name] ?? ''))
            input.value = input.dataset.asked = query[name] ?? '';
        }}
        onChange={({ currentTarget }) =>
          goAfterClick(changed(query, { [name]: currentTarget.value }))
        }
      />
      {suggested && (
        <datalist id={`known-${name}`}>
          <OptionList values={suggested} />
        </datalist>
      )}
    </label>
  );
  const runs = seen?.runs ?? [];
  const failures = runs.filter(({ verdict }) => verdict !== 'success' && verdict !== 'aborted');
  const active = Object.entries({ scenario: 'scenario', ...RUN_FILTERS }).filter(
    ([name]) => query[name],
  );
  return (
    <search class="card stack">
      <div class="filters">
        {choice('Scenario', 'scenario', seen?.scenarios ?? [])}
        {ofRuns && (
          <>
            {choice('Verdict', 'verdict', VERDICTS)}
            {typed(
              'Reason',
              'reason',
              failures.map((run) => reasonGroup(run) || NONE),
            )}
            {typed(
              'Reached',
              'milestone',
              runs.flatMap((run) => run.milestones.map(({ name }) => name)),
            )}
            {choice('Symptom', 'symptom', SYMPTOM_KINDS, query.symptom ? { site: undefined } : {})}
            {choice('Finding', 'finding', FINDING_KINDS, { task: undefined })}
            {typed(
              'Metric',
              'metric',
              runs.flatMap((run) => Object.keys(run.metrics)),
            )}
            {typed('At least', 'min')}
            {typed('At most', 'max')}
          </>
        )}
      </div>
      {active.length > 0 && (
        <div class="row">
          {active.map(([name, words]) => (
            <a
              key={name}
              class="filter-chip"
              href={changed(query, { [name]: undefined })}
              aria-label={`Remove the filter: ${words} ${query[name]}`}
              title={query[name]}
            >
              <span class="muted">
                {words}
                {query.exact && ['reason', 'milestone'].includes(name) && ' exactly'}
              </span>{' '}
              <b>{query[name]}</b> ×
            </a>
          ))}
          <a href={link('history', '', { kind: query.kind })}>Clear all</a>
        </div>
      )}
    </search>
  );
}
