// The Deck's layout of a result's sections. Each count and bar is a link to the runs that it counts.

import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Bin,
  type Cell,
  type Grid,
  isChart,
  isLong,
  type Link,
  type Part,
  partsOf,
  type Section,
  type Table,
  widthOf,
} from '../../../../views/result-view.js';
import { link } from '../../address.js';
import { Command } from '../../components/command.js';
import { Badge, IntervalBar, Meter } from '../../components/indicators.js';
import { Card } from '../../components/layout.js';
import { Maps } from './maps.js';
import { Trace } from './trace.js';

const hrefOf = ({ page, id, query }: Link) => link(page, id, query);

export function ResultSection({ section }: { section: Section }) {
  const { title, note, code, link: to, table, grid, trace, maps } = section;
  const [all, setAll] = useState(false);
  const isCut = table?.first !== undefined && table.rows.length > table.first;
  const actions = (
    <>
      {to && <a href={hrefOf(to)}>{to.label} →</a>}
      {isCut && (
        <button type="button" aria-pressed={all} onClick={() => setAll(!all)}>
          Show {table.more ? 'the first' : 'all'} {table.rows.length}
        </button>
      )}
    </>
  );
  return (
    <Card title={title} actions={actions}>
      {table && <SectionTable table={table} all={all} />}
      {grid && <Tiles grid={grid} />}
      {trace && <Trace trace={trace} />}
      {maps && <Maps maps={maps} />}
      {note && (
        <p class="muted section-note">
          {note} {code && <code>{code}</code>}
        </p>
      )}
    </Card>
  );
}

function SectionTable({ table, all }: { table: Table; all: boolean }) {
  const { columns, rows, first } = table;
  const drawData = (cell: Cell, at: number) => {
    const { head, figure } = columns[at] ?? {};
    const kind = figure ? 'number' : isChart(cell) ? 'drawing' : isLong(cell) ? 'long' : undefined;
    return (
      <td key={at} class={kind} data-head={figure ? head : undefined}>
        {drawCell(cell)}
      </td>
    );
  };
  return (
    <div class="section-table" style={{ '--characters': String(widthOf(table)) }}>
      <table>
        <thead>
          <tr>
            {columns.map(({ head, figure }, at) => (
              <th key={at} class={figure ? 'number' : undefined}>
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, all ? undefined : first).map((row, at) => (
            <tr key={at}>{row.map(drawData)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Tiles({ grid: { columns, rows } }: { grid: Grid }) {
  return rows.map(({ label, tiles }) => (
    <div key={label} class="tiles">
      {label && <h3>{label}</h3>}
      <div>
        {tiles.map(({ text, share, note, tags, link: to }, at) => (
          <a
            key={at}
            class={share === undefined ? 'tile partial' : 'tile'}
            href={to && hrefOf(to)}
            style={{ '--share': String(share ?? 0) }}
          >
            <small>{columns[at]}</small> <strong>{text}</strong> {note && <small>({note})</small>}{' '}
            {drawCell(tags)}
          </a>
        ))}
      </div>
    </div>
  ));
}

const drawCell = (cell: Cell) => partsOf(cell).map((part, at) => [at > 0 && ' ', drawPart(part)]);

const leadingTo = (to: Link | undefined, content: ComponentChildren) =>
  to ? <a href={hrefOf(to)}>{content}</a> : content;

function drawPart(part: Part): ComponentChildren {
  if (typeof part === 'string') return part;
  switch (part.kind) {
    case 'tag':
      return leadingTo(part.link, <Badge word={part.text} tone={part.tone} />);
    case 'text':
      return (
        <span class={part.muted ? 'muted' : undefined}>{leadingTo(part.link, part.text)}</span>
      );
    case 'aside':
      return <code class="muted aside">{part.text}</code>;
    case 'count':
      return (
        <a class="share" href={hrefOf(part.link)} title="Open these runs">
          <b>{part.text}</b>
        </a>
      );
    case 'command':
      if (!part.link) return <Command words={part.words} />;
      return (
        <a class="onward" href={hrefOf(part.link)}>
          {part.link.label} →
        </a>
      );
    case 'bar':
      return (
        <Meter
          share={part.share}
          label="Share"
          tone={part.tone === 'plain' ? undefined : part.tone}
        />
      );
    case 'range':
      return <IntervalBar interval={part.interval} estimate={part.value} />;
    case 'histogram':
      return <div class="histogram">{part.bins.map((bin) => drawBin(bin, part.name))}</div>;
  }
}

function drawBin({ height, label, link: to }: Bin, name: string) {
  if (height === 0) return <span />;
  return (
    <a href={hrefOf(to)} aria-label={`${name} ${label}`} data-tip={label}>
      <i style={{ height: `${100 * height}%` }} />
    </a>
  );
}
