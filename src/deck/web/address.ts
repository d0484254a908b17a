// The address holds all that a page shows: #/run/r4x…?tick=120.
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Query, withQuery } from './api.js';

export interface Address {
  page: string;
  id: string;
  query: Record<string, string | undefined>;
}

export function link(page: string, id = '', query: Query = {}): string {
  return withQuery(`#/${page}${id && `/${encodeURIComponent(id)}`}`, query);
}

function read(): Address {
  const [path = '', search] = location.hash.slice(2).split('?');
  const [page = '', id = ''] = path.split('/');
  // Unlike decodeURIComponent, this does not throw on a stray "%".
  const decoded = new URLSearchParams(`id=${id}`).get('id') ?? '';
  return { page, id: decoded, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function go(address: string): void {
  location.hash = address;
}

/** Changes the query with no history entry and no redraw, as the scrubber needs. */
function noteInAddress(changes: Query): void {
  const { page, id, query } = read();
  history.replaceState(history.state, '', link(page, id, { ...query, ...changes }));
}

/** Browsers refuse an address that changes many times a second. */
const NOTE_EVERY_MS = 350;

/** Keeps the address up with values that may change on every frame. Undefined notes nothing. */
export function useNoteInAddress(changes: Query | undefined): void {
  const latest = useRef(changes);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const { page, id } = useRef(read()).current;
  latest.current = changes;
  useEffect(() => {
    timer.current ??= setTimeout(() => {
      timer.current = undefined;
      const now = read();
      if (latest.current && now.page === page && now.id === id) noteInAddress(latest.current);
    }, NOTE_EVERY_MS);
  }, [JSON.stringify(changes)]);
  useEffect(() => () => clearTimeout(timer.current), []);
}

export function useAddress(): Address {
  const [address, setAddress] = useState(read);
  useEffect(() => {
    const update = () => setAddress(read());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return address;
}
