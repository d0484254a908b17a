import type { Cell, SweepRecord } from '../../../../formats/sweep-record.js';
import { faultsIn } from '../../../../render/outline/outline.js';
import { count, optionWords, percent, span, wordValue } from '../../../../views/format-value.js';
import { seedRange } from '../../../../views/seed-wording.js';
import { sweepLead, sweepProgress } from '../../../../views/sweep-wording.js';
import { link } from '../../address.js';
import { Command } from '../../components/command.js';
import { Card } from '../../components/layout.js';
import { Facts, ResultHead } from './result-head.js';

export function Sweep({ sweep }: { sweep: SweepRecord }) {
  return (
    <>
      <ResultHead of={sweep} kind="sweep" progress={sweepProgress(sweep)} />
      <div class="notice conclusion">
        <h2>{sweepLead(sweep.cells)}</h2>
        <p>
          The best of many cells is partly luck. To test one against another:{' '}
          <Command words={['compare', '--plans', 'A', 'B']} />
        </p>
      </div>
      <Card
        title="Success rate"
        actions={<span class="muted">With its 95% interval. Every cell opens its plan</span>}
      >
        {sweep.vary.length > 1 ? (
          <Grid sweep={sweep} />
        ) : (
          <div class="sweep-row">
            {sweep.cells.map((cell) => (
              <div key={cell.planId}>
                <h3>{optionWords(cell.values)}</h3>
                <CellTile cell={cell} />
              </div>
            ))}
          </div>
        )}
      </Card>
      <Facts
        of={sweep}
        own={{
          Seeds: seedRange(sweep, sweep.total),
          Build: sweep.build,
          'Shared options': optionWords(sweep.options ?? {}),
        }}
      />
    </>
  );
}

/** The last option goes across, and the others down. */
function Grid({ sweep: { vary, cells } }: { sweep: SweepRecord }) {
  const across = vary.at(-1) as SweepRecord['vary'][number];
  const rows = new Map<string, Map<string, Cell>>();
  for (const cell of cells) {
    const { [across.option]: value, ...down } = cell.values;
    const words = optionWords(down);
    rows.set(words, (rows.get(words) ?? new Map()).set(wordValue(value), cell));
  }
  const columns = across.values.map(wordValue);
  return (
    <div class="data-table">
      <table class="sweep-grid">
        <thead>
          <tr>
            <td />
            {columns.map((value) => (
              <th key={value} scope="col">
                {across.option}={value}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows].map(([words, row]) => (
            <tr key={words}>
              <th scope="row">{words}</th>
              {columns.map((value) => (
                <td key={value}>
                  <CellTile cell={row.get(value)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function CellTile({ cell }: { cell: Cell | undefined }) {
  if (!cell || Object.keys(cell.verdicts).length === 0)
    return <span class="sweep-cell muted">not played</span>;
  const { rate, interval, successes, finished } = cell;
  const faults = faultsIn(cell);
  return (
    <a
      class="sweep-cell"
      href={link('plan', cell.planId)}
      title={`${optionWords(cell.values)}: ${successes} of ${count(finished, 'run')} succeeded`}
      style={{ '--rate': rate ?? 0 }}
    >
      <strong>{rate === null ? 'stopped' : percent(rate)}</strong>
      <small>{interval ? span(interval) : `${successes} of ${finished}`}</small>
      {faults > 0 && <span class="badge bad">{count(faults, 'fault')}</span>}
    </a>
  );
}
