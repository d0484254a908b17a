import type { Live } from '../../../../formats/live-record.js';
import type { OriginContext } from '../../../../formats/origin.js';
import type { Entries, Table } from '../../../../store/tables.js';
import { livePlanRow } from '../../../../views/live-rows.js';
import { originOf } from '../../../../views/origin.js';
import { type Row, rowOf } from '../../../../views/rows.js';
import type { Launched } from '../../../launch.js';
import { link } from '../../address.js';
import { useApi } from '../../api.js';
import { Badge } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, Message, Warnings } from '../../components/notices.js';
import { OriginLine, StoredOrigin } from '../../components/origin.js';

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
        <>
          <ResultLink {...rowOf(data)} />
          <StoredOrigin of={data} />
        </>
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

export function InterruptedCard(props: Live['interrupted'] & { context: OriginContext }) {
  const { plans, runs, context } = props;
  return (
    <Card title="Interrupted, because their process died">
      <ul class="ended">
        {plans.map((plan) => {
          const { status, counted, finished, origin } = livePlanRow(plan, context);
          return (
            <li key={plan.id}>
              <ResultLink {...plan} status={status} summary={`${counted} finished: ${finished}`} />
              <OriginLine origin={origin} />
            </li>
          );
        })}
        {runs.map((run) => (
          <li key={run.id}>
            <p class="muted">
              The run of {playedName(run)} on seed {run.seed} left no record.
            </p>
            <OriginLine origin={originOf(run, context)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function ResultLink(row: Pick<Row, 'kind' | 'id' | 'game' | 'scenario' | 'status' | 'summary'>) {
  const { kind, id, status, summary } = row;
  return (
    <a href={link(kind, id)}>
      <Badge word={status.text} tone={status.tone} />
      <strong>{playedName(row)}</strong>
      <span class="summary">{summary}</span>
      <span>
        Open {kind} <code>{id}</code>
      </span>
    </a>
  );
}
