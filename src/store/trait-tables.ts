// These tables hold the traits of each block of runs.jsonl.
import { BLOCK_BYTES } from './blocks.js';
import { insertRows, type Sql } from './sqlite.js';
import type { LotKey, PackedTraits } from './trait-packs.js';

/** `blocks` lists those whose traits are all there. A run that is replaced or removed voids its block. */
export const TRAIT_TABLES = `
  create table if not exists blocks (block integer primary key);
  create table if not exists lots (
    lot integer primary key, block integer, plan text, scenario text, verdict text);
  create index if not exists lots_block on lots (block, plan, scenario, verdict);
  create table if not exists traits (
    lot integer, name text, low real, high real, starts text, numbers text);
  create index if not exists traits_lot on traits (lot, name, low, high);
  create table if not exists phrases (
    block integer, kind text, name text, text text, primary key (block, kind, name)) without rowid;
  create trigger if not exists void_block after delete on runs begin
    delete from blocks where block = old.start / ${BLOCK_BYTES};
  end;`;

export function hasTraits(sql: Sql, block: number): boolean {
  return sql.all('select 1 from blocks where block = ?', block).length > 0;
}

/** Call this before the runs are inserted. With no `traits`, the block is void. */
export function addTraits(sql: Sql, block: number, traits: PackedTraits | undefined): void {
  const earlier = sql.all('select 1 from runs where start >= ? limit 1', block * BLOCK_BYTES);
  if (!traits) sql.run('delete from blocks where block = ?', block);
  else if (earlier.length === 0) replaceTraits(sql, block, traits);
  else if (hasTraits(sql, block)) insertTraits(sql, block, traits);
}

export function replaceTraits(sql: Sql, block: number, traits: PackedTraits): void {
  sql.run('delete from traits where lot in (select lot from lots where block = ?)', block);
  sql.run('delete from lots where block = ?', block);
  sql.run('delete from phrases where block = ?', block);
  insertTraits(sql, block, traits);
  sql.run('insert or replace into blocks values (?)', block);
}

function insertTraits(sql: Sql, block: number, { lots, phrases }: PackedTraits): void {
  const rows = lots.flatMap(({ key, packs }) => {
    const lot = lotOf(sql, block, key);
    return packs.map((it) => [lot, it.name, it.low, it.high, it.starts, it.numbers]);
  });
  insertRows(sql, 'traits', rows);
  const texts = Array.from(phrases, ([name, { kind, text }]) => [block, kind, name, text]);
  insertRows(sql, 'phrases', texts);
}

function lotOf(sql: Sql, block: number, key: LotKey): number {
  const query =
    'select lot from lots where block = ? and plan is ? and scenario = ? and verdict = ?';
  const [found] = sql.all<{ lot: number }>(query, block, ...key);
  if (found) return found.lot;
  sql.run('insert into lots values (null, ?, ?, ?, ?)', block, ...key);
  return lotOf(sql, block, key);
}
