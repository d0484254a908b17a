import type { OriginView } from '../views/origin.js';
import { dim, lines, printable, table } from './text.js';

/** Draws a table with each row's origin on a line under it. A row starts with its id. */
export function tableWithOrigins(
  rows: { cells: [id: string, ...rest: string[]]; origin: OriginView }[],
  head: string[],
  right: number[],
): string {
  const drawn = table(
    rows.map(({ cells }) => cells),
    head,
    right,
  );
  let next = 0;
  // A long table repeats its head, so the rows are found by their ids.
  const withOrigin = (line: string) => {
    const row = rows[next];
    if (!row || !line.startsWith(`${row.cells[0]} `)) return line;
    next++;
    return lines(line, row.origin.text && `  ${dim(printable(row.origin.text))}`);
  };
  return drawn.split('\n').map(withOrigin).join('\n');
}
