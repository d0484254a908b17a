// What a query's answer says, for the terminal and the Deck alike.
import type { QueryChange, QueryResult } from '../jobs/query/types.js';
import type { Tile } from '../motion/finding.js';
import type { Stretch } from '../play/query/story.js';
import type { Untraced } from '../play/query/trace.js';
import { tagOf } from '../state/encode.js';
import { isObject, type Json } from '../state/json.js';
import { describePlace, formatValue } from './difference-wording.js';
import { count, shorten } from './format-value.js';

const VALUE_WIDTH = 100;
const SHOWN_TILES = 8;

const UNTRACED: Record<Untraced, string> = {
  unreachable:
    'no trap can see this write. It may be to a #private field, a variable, a sealed object or a part of the page, or be a `delete` or a new `length`',
  too_large: 'the world, or what this tick wrote, is too large to trap whole',
  runtime: "this game's runtime cannot trace writes",
  disturbed: 'the replay came out differently with traps set, so what they saw is not shown',
  budget: 'this query has set as many traps as it may. Ask for fewer ticks',
};

/** The sentences follow the word VERIFIED or UNVERIFIED. */
export function describeTrust({ verified, replay, tick, endedAt }: QueryResult): string {
  if (verified) return 'The replay matches the record.';
  const hadMatched = replay.kind !== 'reported' && (replay.lastGoodTick ?? -1) >= tick;
  const worth = hadMatched
    ? `It still matched at tick ${replay.lastGoodTick}.`
    : 'What follows is from that replay, and may not be what happened.';
  const end = endedAt === undefined ? '' : ` It ended at tick ${endedAt}, before tick ${tick}.`;
  return `The replay ${describePlace(replay)}. ${worth}${end}`;
}

/** A long list or object is given by its size and its start. */
export function describeValue(value: Json | undefined, width = VALUE_WIDTH): string {
  const text = formatValue(value);
  if (text.length <= width) return text;
  if (Array.isArray(value)) return `${count(value.length, 'item')}: ${shorten(text, width - 12)}`;
  if (!isObject(value) || tagOf(value)) return shorten(text, width);
  return `${count(Object.keys(value).length, 'key')}: ${shorten(Object.keys(value).join(', '), width - 12)}`;
}

export function describeChange({ before, value, removed }: QueryChange): string {
  return `${describeValue(before, 40)} → ${describeValue(removed ? undefined : value, 60)}`;
}

/** Gives the inputs and the events of a change's tick. */
export function causesOf({ inputs, events }: QueryChange): string[] {
  const list = (noun: string, items: string[]) =>
    items.length > 0 ? [shorten(`${noun}: ${items.join(', ')}`, 160)] : [];
  const eventText = ({ type, data }: QueryChange['events'][number]) =>
    data === undefined ? type : `${type} ${JSON.stringify(data)}`;
  return [...list('inputs', inputs.map(formatValue)), ...list('events', events.map(eventText))];
}

/** Gives a change's stack, or why it has none. It is empty if writes were not asked for. */
export function writerOf({ stack = [], untraced }: QueryChange): string[] {
  if (untraced) return [`Not traced: ${UNTRACED[untraced]}.`];
  return stack.map(({ name, site }) => `at ${name ? `${name} (${site})` : site}`);
}

export function changesTitle({ from = 0, tick, agent, invariant, changes }: QueryResult): string {
  const when = from === tick ? `at tick ${tick}` : `in ticks ${from} to ${tick}`;
  if (invariant?.isNarrowed) return `The write that broke "${invariant.name}" ${when}`;
  if (invariant) return `All changes ${when}, where "${invariant.name}" broke`;
  const isOwn = changes?.every(({ path }) => agent?.paths?.some((it) => path.startsWith(it)));
  return agent && isOwn ? `The last change of each field ${when}` : `Changes ${when}`;
}

export function noChanges({ tick, endedAt }: QueryResult): string {
  if (endedAt !== undefined) return `None until tick ${endedAt}.`;
  return tick === 0 ? 'None: the state at tick 0 is as `create` made it.' : 'None.';
}

const tileText = ([x, y]: Tile) => `(${x},${y})`;

function tilesText(tiles: Tile[]): string {
  if (tiles.length <= SHOWN_TILES) return tiles.map(tileText).join(' ');
  const ends = [tiles.slice(0, 2), tiles.slice(-2)].map((part) => part.map(tileText).join(' '));
  return `${ends.join(' … ')}, ${count(tiles.length, 'tile')}`;
}

export function stretchCells({ fromTick, toTick, task, zone, tiles }: Stretch): string[] {
  return [`${fromTick} to ${toTick}`, shorten(task ?? '', 40), shorten(zone, 30), tilesText(tiles)];
}

/** Says how an agent's story ends. */
export function describeAgent({ agent, story = [], tick }: QueryResult): string {
  const last = story.at(-1)?.toTick;
  if (last !== undefined && last < tick) return `It was last there at tick ${last}.`;
  if (agent?.loop)
    return `It has gone round one loop since tick ${agent.loop.sinceTick}: ${tilesText(agent.loop.tiles)}.`;
  return agent?.tile
    ? `It has been on ${tileText(agent.tile)} since tick ${agent.onTileSince}.`
    : '';
}
