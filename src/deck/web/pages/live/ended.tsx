import type { Live } from '../../../../formats/live-record.js';
import type { Entries, Table } from '../../../../store/tables.js';
import { leadSentence } from '../../../../views/comparison-wording.js';
import { count, percent, ticksAndTime } from '../../../../views/format-value.js';
import type { Launched } from '../../../launch.js';
import { link } from '../../address.js';
import { useApi } from '../../api.js';
import { Badge, outcomeOf } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, Message, Warnings } from '../../components/notices.js';

interface EndedSummary {
  kind: string;
  word: string;
  tone?: string;
  result: string;
}

function summarize(entry: Entries[Table]): EndedSummary {
  if ('cells' in entry)
    return { kind: 'sweep', word: entry.state, result: count(entry.cells.length, 'cell') };
  if ('pairs' in entry) {
    const badge = entry.state === 'completed' ? outcomeOf(entry) : { word: entry.state };
    return { kind: 'comparison', ...badge, result: leadSentence(entry) };
  }
  if ('ticks' in entry) {
    const result = `seed ${entry.seed}, ${ticksAndTime(entry.ticks, entry.ticksPerSecond)}`;
    return { kind: 'run', word: entry.verdict, result };
  }
  const { state, successes, finished, rate } = entry;
  const result =
    rate === null
      ? 'No run finished.'
      : `${successes} of ${count(finished, 'run')} succeeded (${percent(rate)})`;
  return { kind: 'plan', word: state, result };
}

export function EndedCard({ ids, launched }: { ids: string[]; launched: Launched[] }) {
  return (
    <Card title="Just ended" actions={<a href={link('history')}>All the history</a>}>
      <ul class="ended">
        {ids.map((id) => (
          <EndedRow key={id} id={id} launched={launched.find((it) => it.ids.includes(id))} />
        ))}
      </ul>
    </Card>
  );
}

function EndedRow({ id, launched }: { id: string; launched: Launched | undefined }) {
  const { data, error } = useApi<Entries[Table]>(`/show/${encodeURIComponent(id)}`);
  return (
    <li>
      {data ? (
        <ResultLink id={id} name={playedName(data)} {...summarize(data)} />
      ) : (
        <p class="muted">
          <code>{id}</code> <Message text={error ?? '…'} />
        </p>
      )}
      {launched && <Notes launched={launched} />}
    </li>
  );
}

/** Shows the warnings and the error that the command would have printed. */
export function Notes({ launched: { warnings, error } }: { launched: Launched }) {
  return (
    <>
      <Warnings messages={warnings} />
      {error && <ErrorNotice message={error} />}
    </>
  );
}

export function InterruptedCard({ plans, runs }: Live['interrupted']) {
  return (
    <Card title="Interrupted, because their process died">
      <ul class="ended">
        {plans.map(({ id, kind, scenario, finished, total }) => (
          <li key={id}>
            <ResultLink
              {...{ id, kind }}
              name={scenario}
              word="interrupted"
              result={`${finished} of ${total} finished`}
            />
          </li>
        ))}
        {runs.map(({ id, scenario, seed }) => (
          <li key={id}>
            <p class="muted">
              The run of {scenario} on seed {seed} left no record.
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function ResultLink({
  id,
  name,
  kind,
  result,
  ...badge
}: EndedSummary & Record<'id' | 'name', string>) {
  return (
    <a href={link(kind, id)}>
      <span>
        <Badge {...badge} />
      </span>
      <strong>{name}</strong>
      <span>{result}</span>
      <span>
        Open {kind} <code>{id}</code>
      </span>
    </a>
  );
}
