import type { QueryChange, QueryResult } from '../jobs/query/types.js';
import { groupBy } from '../motion/agent-match.js';
import { tagOf } from '../state/encode.js';
import { isObject, type Json } from '../state/json.js';
import { shorten } from '../views/format-value.js';
import {
  causesOf,
  changesTitle,
  describeAgent,
  describeChange,
  describeTrust,
  describeValue,
  noChanges,
  stretchCells,
  writerOf,
} from '../views/query-view.js';
import { formatMapExcerpt } from './findings-text.js';
import { dim, green, indent, lines, paragraphs, red, section, table } from './text.js';

const SHOWN_VALUES = 200;
const SHOWN_CHANGES = 60;
const SHOWN_STRETCHES = 12;
const SHOWN_TRAIL = 30;

export function formatQuery(result: QueryResult): string {
  const word = result.verified ? green('VERIFIED') : red('UNVERIFIED');
  return paragraphs(
    `${word} ${result.target}: ${describeTrust(result)}`,
    formatAgent(result),
    formatValues(result),
    formatChanges(result),
  );
}

function more(hidden: number, omitted = 0, what = 'more'): string {
  if (hidden + omitted <= 0) return '';
  const where = omitted > 0 ? 'ask for fewer paths or ticks' : '--json has them all';
  return dim(`and ${hidden + omitted} ${what}: ${where}`);
}

function formatAgent(result: QueryResult): string {
  const { agent, story = [], omitted } = result;
  if (!agent) return '';
  const shown = story.slice(-SHOWN_STRETCHES);
  const trail = agent.loop?.tiles ?? story.at(-1)?.tiles.slice(-SHOWN_TRAIL);
  const body = lines(
    table(shown.map(stretchCells), ['ticks', 'task', 'zone', 'tiles']),
    more(story.length - shown.length, omitted.story, 'earlier'),
    describeAgent(result),
  );
  const map = agent.map && formatMapExcerpt(agent.map, `agent ${agent.id}`, trail);
  return section(`Agent ${agent.id}`, paragraphs(body, map));
}

function formatValues({ values, tick, story, omitted }: QueryResult): string {
  if (!values) return '';
  const entries = Object.entries(values);
  // A few objects are listed field by field, and many a line each.
  const opened = ([path, value]: [string, Json]): [string, Json][] => {
    const parts =
      (Array.isArray(value) || (isObject(value) && !tagOf(value))) && Object.entries(value);
    return parts && parts.length > 0 && path
      ? parts.map(([key, item]) => [`${path}.${key}`, item])
      : [[path || '(the whole state)', value]];
  };
  const all = entries.length === 1 || story ? entries.flatMap(opened) : entries;
  const rows = all
    .slice(0, SHOWN_VALUES)
    .map(([path, value]) => [shorten(path, 80), describeValue(value)]);
  return section(
    story ? `Its fields at tick ${story.at(-1)?.toTick ?? tick}` : `State at tick ${tick}`,
    lines(table(rows), more(all.length - rows.length, omitted.values)),
  );
}

function formatChanges(result: QueryResult): string {
  const { changes, omitted } = result;
  if (!changes) return '';
  const shown = changes.slice(0, SHOWN_CHANGES);
  const ticks = [...groupBy(shown, ({ tick }) => String(tick))].map(([tick, group]) => {
    // The changes of one line share its stack.
    const writes = [...groupBy(group, (change) => writerOf(change).join('\n'))].map(
      ([writer, own]) =>
        lines(
          ...own.map((change) => `${shorten(change.path, 80)}  ${describeChange(change)}`),
          indent(writer),
        ),
    );
    return [`tick ${tick}`, lines(...writes, ...causesOf(group[0] as QueryChange).map(dim))];
  });
  return section(
    changesTitle(result),
    lines(table(ticks) || noChanges(result), more(changes.length - shown.length, omitted.changes)),
  );
}
