import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Message } from '../../components/notices.js';

export interface FeedLine {
  tick: number;
  kind: string;
  text: string;
}

interface FeedProps {
  name: string;
  /** The lines are in tick order. */
  lines: FeedLine[];
  dropped: number;
  tick: number;
  empty: string;
  onChoose: ((tick: number) => void) | undefined;
}

/** At first, this many lines are drawn on each side of the current one. */
const REACH = 100;

export function Feed({ name, lines, dropped, tick, empty, onChoose }: FeedProps) {
  const [filter, setFilter] = useState('');
  const [reach, setReach] = useState(REACH);
  const box = useRef<HTMLDivElement>(null);
  const found = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return lines.filter(({ kind, text }) => `${kind} ${text}`.toLowerCase().includes(wanted));
  }, [lines, filter]);
  const current = found.findLastIndex((line) => line.tick <= tick);
  useLayoutEffect(() => {
    const row = box.current?.querySelector<HTMLElement>('[aria-current="true"]');
    const { scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    const top = row?.offsetTop ?? 0;
    if (top < scrollTop || top + (row?.offsetHeight ?? 0) > scrollTop + clientHeight)
      box.current?.scrollTo(0, top - clientHeight / 2);
  }, [current, found]);
  const rows = useMemo(() => {
    const from = Math.max(0, current - reach);
    const more = (text: string) => (
      <button type="button" class="quiet" onClick={() => setReach(4 * reach)}>
        {text}
      </button>
    );
    return (
      <>
        {from > 0 && more(`Show more of the ${from} before`)}
        <ul>
          {found.slice(from, current + reach).map((line, offset) => (
            <li key={from + offset}>
              <button
                type="button"
                class={from + offset > current ? 'later' : undefined}
                aria-current={from + offset === current}
                disabled={!onChoose}
                onClick={() => onChoose?.(line.tick)}
              >
                <time>{line.tick}</time>
                {line.kind && <b data-kind={line.kind}>{line.kind}</b>}
                <span>{line.text}</span>
              </button>
            </li>
          ))}
        </ul>
        {current + reach < found.length &&
          more(`Show more of the ${found.length - current - reach} after`)}
      </>
    );
  }, [found, current, reach, !onChoose]);
  if (lines.length === 0) {
    return (
      <p class="placeholder">
        <Message text={empty} />
      </p>
    );
  }
  return (
    <section class="feed" aria-label={name}>
      <div class="row">
        <input
          type="search"
          placeholder="Filter"
          aria-label={`Filter: ${name}`}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <span class="muted">
          {found.length} of {lines.length}
          {dropped > 0 && `, and ${dropped} dropped from the middle`}
        </span>
      </div>
      <div class="scroll-area" ref={box}>
        {rows}
      </div>
    </section>
  );
}
