import type { Cell, SweepRecord } from '../formats/sweep-record.js';
import { count, optionWords, percent } from './format-value.js';

export function sweepLead(cells: Cell[]): string {
  const rated = cells.filter((cell): cell is Cell & { rate: number } => cell.rate !== null);
  const [low, ...higher] = rated.sort((a, b) => a.rate - b.rate);
  if (!low) return 'No run has finished.';
  const high = higher.at(-1) ?? low;
  const over = `Over ${count(rated.length, 'cell')}, the success rate`;
  if (low.rate === high.rate) return `${over} is ${percent(low.rate)}.`;
  const at = ({ rate, values }: typeof low) => `${percent(rate)} at ${optionWords(values)}`;
  return `${over} runs from ${at(low)} to ${at(high)}.`;
}

export function sweepProgress({ cells, vary, total }: SweepRecord): string {
  const done = cells.filter(({ finished }) => finished === total).length;
  const all = vary.reduce((product, { values }) => product * values.length, 1);
  return `${done} of ${count(all, 'cell')} finished`;
}
