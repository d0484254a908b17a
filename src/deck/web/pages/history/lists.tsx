import './lists.css';
import type { OriginContext } from '../../../../formats/origin.js';
import type { History } from '../../../../jobs/history/history.js';
import type { Table } from '../../../../store/tables.js';
import { type Row, rowOf } from '../../../../views/rows.js';
import { go, link } from '../../address.js';
import { Badge, IntervalBar } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { OriginLine } from '../../components/origin.js';
import { PlainTable, type TableColumn } from '../../components/table.js';
import { localTime } from './result-head.js';

export type ListedHistory = History & OriginContext;

interface ListProps {
  kind: Table;
  found: ListedHistory;
  metric: string | undefined;
}

const capital = (label: string) => label.charAt(0).toUpperCase() + label.slice(1);

export function List({ kind, found, metric }: ListProps) {
  const rows = found[kind].map((entry) => rowOf(entry, found, metric));
  const oneGame = new Set(rows.map(({ game }) => game)).size === 1;
  const name = (row: Row) => (
    <>
      <strong>{playedName(row)}</strong>{' '}
      {!oneGame && playedName(row) !== row.game && <span class="muted">{row.game} </span>}
      {row.detail && `· ${row.detail}`}
      <OriginLine origin={row.origin} />
    </>
  );
  const figures = (rows[0]?.figures ?? []).map(
    ([label], at): TableColumn<Row> => [
      label === metric ? label : capital(label),
      (row) => row.figures[at]?.[1],
      'figure number',
    ],
  );
  return (
    <div class="data-table result-list">
      <PlainTable
        rows={rows}
        onOpen={({ kind, id }) => go(link(kind, id))}
        columns={[
          ['Id', idLink, 'id'],
          ['Scenario', name, 'what'],
          ...figures,
          rows.some(({ gauge }) => gauge) && [
            'Interval',
            ({ gauge }) => gauge && <IntervalBar {...gauge} />,
            'gauge',
          ],
          [kind === 'runs' || kind === 'comparisons' ? 'Verdict' : 'State', statusBadge, 'status'],
          ['Started', ({ startedAt }) => localTime(startedAt), 'started muted number'],
        ]}
      />
    </div>
  );
}

function idLink({ kind, id }: Row) {
  return (
    <a href={link(kind, id)}>
      <code>{id}</code>
    </a>
  );
}

function statusBadge({ status, running }: Row) {
  const badge = <Badge word={status.text} tone={status.tone} />;
  if (!running) return badge;
  return (
    <a href={link('live')} title="See it live">
      {badge}
    </a>
  );
}
