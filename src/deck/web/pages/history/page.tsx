import './history.css';
import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { TABLES, type Table } from '../../../../store/tables.js';
import { type Address, link } from '../../address.js';
import { useApi, withQuery } from '../../api.js';
import { Command } from '../../components/command.js';
import { Card, PageHead } from '../../components/layout.js';
import { Empty, WhenLoaded } from '../../components/notices.js';
import { Filters, RUN_FILTERS } from './filters.js';
import { List, type ListedHistory } from './lists.js';

const PAGE_SIZE = 50;
/** This many of each kind are listed where all kinds are shown together. */
const LATEST = 6;
/** Past this many rows, the pager is repeated under them. */
const LONG_LIST = 12;

const TITLES = {
  plans: 'Plans',
  comparisons: 'Comparisons',
  sweeps: 'Sweeps',
  explorations: 'Explorations',
  runs: 'Runs',
};
const KINDS = Object.keys(TITLES) as Table[];

export function HistoryPage({ query }: Address) {
  const onlyRuns = Object.keys(RUN_FILTERS).some((name) => query[name]);
  const kind = TABLES.find((name) => name === query.kind) ?? (onlyRuns ? 'runs' : undefined);
  const limit = Number(query.limit) || (kind ? PAGE_SIZE : LATEST);
  const loaded = useApi<ListedHistory>(withQuery('/history', { limit, ...query }));
  // The filters and the pager stay, and keep the focus, while the next answer loads.
  const seen = useRef<ListedHistory | undefined>(undefined);
  seen.current = loaded.data ?? seen.current;
  const { scenario, plan } = query;
  const toKind = (name?: Table) =>
    link(
      'history',
      '',
      name === 'runs' && onlyRuns ? { ...query, offset: undefined } : { kind: name, scenario },
    );
  const isFiltered = onlyRuns || Boolean(scenario) || Number(query.offset) > 0;
  const pager = kind && (
    <Pager
      query={query}
      limit={limit}
      shown={loaded.data?.[kind].length ?? 0}
      more={seen.current?.more ?? false}
    />
  );
  const lists = (draw: (name: Table, found: ListedHistory) => ComponentChildren) => (
    <WhenLoaded loaded={loaded} what="Reading the history">
      {(found) => {
        const listed = KINDS.filter((name) => found[name].length > 0);
        if (listed.length === 0) return <NoResults kind={kind} isFiltered={isFiltered} />;
        return listed.map((name) => draw(name, found));
      }}
    </WhenLoaded>
  );
  return (
    <>
      <PageHead
        title="History"
        actions={
          <nav class="history-kinds" aria-label="Kinds">
            {[undefined, ...KINDS].map((name) => (
              <a key={name} href={toKind(name)} aria-current={name === kind ? 'page' : undefined}>
                {name ? TITLES[name] : 'Latest'}
              </a>
            ))}
          </nav>
        }
      >
        {plan ? (
          <>
            The runs of <a href={link('plan', plan)}>{plan}</a>, newest first.
          </>
        ) : (
          'All that was played or imported, newest first.'
        )}
      </PageHead>
      <Filters query={query} seen={seen.current} ofRuns={!kind || kind === 'runs'} />
      {kind ? (
        <Card title={TITLES[kind]} actions={pager}>
          {lists((name, found) => (
            <>
              <List kind={name} found={found} metric={query.metric || undefined} />
              {found[name].length > LONG_LIST && <div class="row list-end">{pager}</div>}
            </>
          ))}
        </Card>
      ) : (
        lists((name, found) => (
          <Card key={name} title={TITLES[name]} actions={<a href={toKind(name)}>All {name} →</a>}>
            <List kind={name} found={found} metric={query.metric || undefined} />
          </Card>
        ))
      )}
    </>
  );
}

function NoResults({ kind, isFiltered }: { kind: Table | undefined; isFiltered: boolean }) {
  return isFiltered ? (
    <Empty title="Nothing fits these filters">
      Remove one above, or <a href={link('history', '', { kind })}>clear them all</a>.
    </Empty>
  ) : (
    <Empty title={`No ${kind ?? 'results'} yet`}>
      <a href={link('launch')}>Launch one</a>, or bring in records with{' '}
      <Command words={['import', 'FILE']} />.
    </Empty>
  );
}

interface PagerProps {
  query: Address['query'];
  limit: number;
  shown: number;
  more: boolean;
}

/** The pager gives no total, which would cost a count of every match. */
function Pager({ query, limit, shown, more }: PagerProps) {
  const offset = Number(query.offset) || 0;
  const step = (label: string, to: number, possible: boolean) =>
    possible ? (
      <a
        key={label}
        class="button"
        href={link('history', '', { ...query, offset: to || undefined })}
      >
        {label}
      </a>
    ) : (
      <button key={label} type="button" disabled>
        {label}
      </button>
    );
  return (
    <>
      <span class="muted" role="status">
        {shown > 0 && `${offset + 1} to ${offset + shown}${more ? '' : ` of ${offset + shown}`}`}
      </span>
      {step('← Newer', Math.max(0, offset - limit), offset > 0)}
      {step('Older →', offset + limit, more)}
    </>
  );
}
