import type { SweepRecord } from '../../formats/sweep-record.js';
import { count, percent, wordValue } from '../../views/format-value.js';
import { seedRange } from '../../views/seed-wording.js';
import { sweepLead, sweepProgress } from '../../views/sweep-wording.js';
import type { Commands } from '../text.js';
import {
  cautionsOf,
  code,
  factsOf,
  faultsIn,
  type OutlineCell,
  type ReportOutline,
  rateEntries,
  type Section,
  withContent,
} from './outline.js';

/** A grid with more columns than this is too wide to read. */
const MAX_COLUMNS = 14;

export function outlineSweep(sweep: SweepRecord, command: Commands): ReportOutline {
  const { cells, vary, state } = sweep;
  const faults = cells.reduce((sum, cell) => sum + faultsIn(cell), 0);
  const rows = cells.map((cell) => [
    ...vary.map(({ option }) => wordValue(cell.values[option])),
    `${cell.successes} of ${cell.finished}`,
    ...rateEntries(cell),
    code(cell.planId),
  ]);
  const names = vary.map(({ option }) => option);
  const grids = grid(sweep);
  return {
    title: `${sweep.game} ${sweep.scenario}`,
    status:
      faults > 0
        ? { text: count(faults, 'fault'), tone: 'bad' }
        : { text: state, tone: state === 'completed' ? 'plain' : 'warn' },
    lead: sweepLead(cells),
    cautions: cautionsOf(sweep, sweepProgress(sweep)),
    sections: withContent([
      ...grids,
      {
        title: 'Each cell',
        note: `The best of many cells is partly luck. To test one against another: ${command('compare', '--plans', 'A', 'B')}`,
        open: grids.length === 0,
        table: {
          head: [...names, 'Succeeded', 'Rate', '95% interval', '', 'Plan'],
          right: [0, 1, 2].map((column) => names.length + column),
          rows,
        },
      },
    ]),
    facts: factsOf('Sweep', sweep, {
      Seeds: seedRange(sweep, sweep.total),
      Build: sweep.build,
    }),
  };
}

/** The last option goes across, and the others down. */
function grid({ vary, cells }: SweepRecord): Section[] {
  const across = vary.at(-1);
  const down = vary.slice(0, -1).map(({ option }) => option);
  if (!across || down.length === 0 || across.values.length > MAX_COLUMNS) return [];
  const columns = across.values.map(wordValue);
  const rows = new Map<string, OutlineCell[]>();
  for (const { values, rate } of cells) {
    const labels = down.map((option) => wordValue(values[option]));
    const key = JSON.stringify(labels);
    const row: OutlineCell[] = rows.get(key) ?? [...labels, ...columns.map(() => '')];
    const column = down.length + columns.indexOf(wordValue(values[across.option]));
    if (rate !== null) row[column] = { kind: 'heat', text: percent(rate), share: rate };
    rows.set(key, row);
  }
  const head = [...down, ...columns.map((value) => `${across.option}=${value}`)];
  const right = columns.map((_, column) => down.length + column);
  return [{ title: 'Success rate', open: true, table: { head, right, rows: [...rows.values()] } }];
}
