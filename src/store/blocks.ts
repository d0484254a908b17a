// runs.jsonl is cut into blocks, so that a search can read only the newest part of it.
import type { Sql } from './sqlite.js';

export const BLOCK_BYTES = 2 ** 23;

export const blockOf = (offset: number) => Math.floor(offset / BLOCK_BYTES);

/** An import appends old runs, so a block's place in the file does not say when its runs were played. */
export const SPAN_TABLE =
  'create table if not exists spans (block integer primary key, oldest integer, newest integer)';

export interface Span {
  block: number;
  oldest: number;
  newest: number;
}

/** Notes when the runs were played in each block from this offset on. */
export function noteSpans(sql: Sql, offset: number): void {
  const first = blockOf(offset);
  sql.run('delete from spans where block >= ?', first);
  sql.run(
    `insert into spans select start / ${BLOCK_BYTES}, min(at), max(at) from runs
      where start >= ? group by 1`,
    first * BLOCK_BYTES,
  );
}

export function newestBlocks(sql: Sql): Span[] {
  return sql.all<Span>('select * from spans order by newest desc, block desc');
}
