// The address holds all that a page shows: #/run/r4x…?tick=120.
import { useEffect, useState } from 'preact/hooks';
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
export function noteInAddress(changes: Query): void {
  const { page, id, query } = read();
  history.replaceState(null, '', link(page, id, { ...query, ...changes }));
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
