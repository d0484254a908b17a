// The tree draws only its open branches, since a state may be huge.

import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { decode, encodeNumber, entryName, splitPrivate, tagOf } from '../../../../state/encode.js';
import { isObject, type Json } from '../../../../state/json.js';
import {
  countPacked,
  isTypedArrayTag,
  type Packed,
  type TypedArrayTag,
  unpack,
} from '../../../../state/typed-arrays.js';
import { joinPath } from '../../../../state/walk.js';
import { formatValue } from '../../../../views/difference-wording.js';
import { count, shorten } from '../../../../views/format-value.js';
import { call, mayPass } from '../../api.js';
import { ErrorNotice, Loading } from '../../components/notices.js';
import { FieldChanges } from './field-changes.js';
import type { FrameBuffer } from './frame-buffer.js';
import type { Playback } from './use-playback.js';

const PAGE = 100;
const INLINE_WIDTH = 56;
const PREVIEW_WIDTH = 48;
const PLAYING_PAUSE_MS = 200;

/** `size` is set where `entries` holds only the first of them, and `steps` where a path names them otherwise. */
type Branch = { kind: string; entries: [string, Json][]; size?: number; steps?: string[] };

/** Returns undefined for a value that has no parts. */
function open(value: Json | undefined, shown = PAGE): Branch | undefined {
  const [rest, fields] = splitPrivate(value ?? null);
  const branch = openPublic(rest, shown);
  return branch && fields
    ? {
        ...branch,
        entries: [...Object.entries(fields), ...branch.entries],
        steps: branch.steps && [...Object.keys(fields), ...branch.steps],
      }
    : branch;
}

function openPublic(value: Json, shown: number): Branch | undefined {
  if (Array.isArray(value)) return { kind: 'item', entries: Object.entries(value) };
  if (!isObject(value)) return undefined;
  const tag = tagOf(value);
  const body = (tag ? value[tag] : value) as Json;
  if (typeof body !== 'object' || body === null) return undefined;
  if (isTypedArrayTag(tag) && !Array.isArray(body)) return openPacked(tag, body as Packed, shown);
  if (tag !== '$map')
    return {
      kind: Array.isArray(body) ? `${tag?.slice(1)} item` : 'key',
      entries: Object.entries(body),
    };
  const pairs = body as [Json, Json][];
  const nameOf = (key: Json) => (typeof key === 'string' ? key : shorten(formatValue(key), 40));
  const steps = pairs.map(([key], index) => String(entryName(decode(key), index)));
  return { kind: 'map key', entries: pairs.map(([key, item]) => [nameOf(key), item]), steps };
}

/** Unpacks little more than is shown. Every 32 digits are 24 bytes, which is whole items of any type. */
function openPacked(tag: TypedArrayTag, packed: Packed, shown: number): Branch {
  const items = unpack(tag, { $base64: packed.$base64.slice(0, 32 * shown) });
  const entries = Array.from(items as ArrayLike<number>, (item, index): [string, Json] => [
    String(index),
    encodeNumber(item),
  ]);
  return { kind: `${tag.slice(1)} item`, entries, size: countPacked(tag, packed) };
}

/** A preview ends after a comma, so that no figure is cut. */
function preview(text: string): string {
  return `${text.slice(0, text.lastIndexOf(',', PREVIEW_WIDTH) + 1)}…`;
}

interface TreeProps {
  value: Json;
  /** Whatever differs from this value is marked. */
  other?: Json;
  /** This many levels start open, where they are small. */
  depth?: number;
  /** The value lies at this path, and a click on a field under it gives that field's. */
  path?: string;
  onField?(path: string): void;
}

export function Tree(props: TreeProps) {
  const { value, other, depth = 0, path = '', onField } = props;
  const [shown, setShown] = useState(PAGE);
  const branch = useMemo(() => open(value, shown), [value, shown]);
  const others = useMemo(() => new Map(open(other, shown)?.entries), [other, shown]);
  if (!branch?.entries.length) return <p class="tree">{formatValue(value)}</p>;
  const { entries, size = entries.length } = branch;
  return (
    <ul class="tree">
      {entries.slice(0, shown).map(([name, item], index) => (
        <TreeNode
          key={`${index} ${name}`}
          name={name}
          value={item}
          other={others.get(name)}
          compared={other !== undefined}
          depth={depth}
          path={joinPath(path, branch.steps?.[index] ?? name)}
          onField={onField}
        />
      ))}
      {size > shown && (
        <li>
          <button type="button" class="quiet" onClick={() => setShown(2 * shown)}>
            Show more of {size}
          </button>
        </li>
      )}
    </ul>
  );
}

function TreeNode(
  props: Required<Omit<TreeProps, 'other' | 'onField'>> &
    TreeProps & { name: string; compared: boolean },
) {
  const { name, value, other, compared, depth, path, onField } = props;
  const branch = open(value);
  const [isOpen, setOpen] = useState(depth > 0 && (branch?.entries.length ?? 0) <= 12);
  const text = formatValue(value);
  // The text of a packed array gives only its size.
  const isPacked = branch?.size !== undefined;
  const isSame = () =>
    isPacked ? JSON.stringify(value) === JSON.stringify(other) : text === formatValue(other);
  const differs = compared && !isSame() ? 'differs' : undefined;
  if (!branch || (text.length <= INLINE_WIDTH && !isPacked)) {
    const field = (
      <>
        <b>{name}</b> <span class={differs}>{shorten(text, 2000)}</span>
      </>
    );
    return (
      <li>
        {onField ? (
          <button
            type="button"
            class="field"
            title="Show its changes, and who wrote them"
            onClick={() => onField(path)}
          >
            {field}
          </button>
        ) : (
          field
        )}
      </li>
    );
  }
  return (
    <li>
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <b>{name}</b>{' '}
          <small class={isOpen ? undefined : differs}>
            {count(branch.size ?? branch.entries.length, branch.kind)}
          </small>{' '}
          {!isOpen && !isPacked && <small>{preview(text)}</small>}
        </summary>
        {isOpen && (
          <Tree
            value={value}
            other={compared ? (other ?? null) : undefined}
            depth={depth - 1}
            path={path}
            onField={onField}
          />
        )}
      </details>
    </li>
  );
}

interface StateAtTick {
  tick: number;
  state: Json;
}

/** Fetches the state at the current tick, one request at a time, and keeps the one before. */
export function useStateAt(buffer: FrameBuffer | undefined, playback: Playback) {
  const tick = Math.min(Math.floor(playback.tick), buffer?.lastTick ?? 0);
  const [found, setFound] = useState<{ now?: StateAtTick; before?: StateAtTick; error?: Error }>(
    {},
  );
  const [round, setRound] = useState(0);
  const busy = useRef(false);
  useEffect(() => {
    if (!buffer || busy.current || found.error || found.now?.tick === tick) return;
    busy.current = true;
    const rest = () => {
      busy.current = false;
      setRound((last) => last + 1);
    };
    void call<StateAtTick>(buffer.pathOf('/state', { tick }))
      .then(
        (now) => setFound({ now, before: found.now }),
        (error) => setFound({ error }),
      )
      .then(() => setTimeout(rest, playback.playing ? PLAYING_PAUSE_MS : 0));
  }, [buffer, tick, round, found.error]);
  return {
    ...found,
    id: buffer?.id,
    goTo: playback.goTo,
    behind: found.now?.tick !== tick && !playback.playing,
    retry: () => setFound({}),
  };
}

interface StateViewProps {
  seen: ReturnType<typeof useStateAt>;
  /** The state is compared with this one, or else with the one that was shown before. */
  beside?: StateAtTick;
  depth?: number;
}

export function StateView({ seen, beside, depth }: StateViewProps) {
  const { now, before, error, behind, retry, id, goTo } = seen;
  const [field, setField] = useState<{ path: string; tick: number }>();
  const other = beside ?? before;
  const tree = useMemo(
    () =>
      now && (
        <Tree
          value={now.state}
          other={other?.state}
          depth={depth}
          onField={(path) => setField({ path, tick: now.tick })}
        />
      ),
    [now, other],
  );
  if (error)
    return <ErrorNotice message={error.message} onRetry={mayPass(error) ? retry : undefined} />;
  if (!now) return <Loading what="Replaying to this tick" />;
  return (
    <section class="state-view" aria-label="State" aria-busy={behind}>
      <p class="muted">
        State at tick {now.tick}
        {other && (
          <>
            {' · '}
            <span class="differs">
              {beside ? 'differs from the other run' : `changed from tick ${other.tick}`}
            </span>
          </>
        )}{' '}
        {behind && <span class="spinner" />}
      </p>
      {field && id && (
        <FieldChanges {...field} id={id} onGo={goTo} onClose={() => setField(undefined)} />
      )}
      <div class="scroll-area" hidden={field !== undefined}>
        {tree}
      </div>
    </section>
  );
}
