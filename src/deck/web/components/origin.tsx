import type { OriginContext } from '../../../formats/origin.js';
import { type HasOrigin, type OriginView, originOf } from '../../../views/origin.js';
import { link } from '../address.js';
import { useApi } from '../api.js';

export function OriginLine({ origin }: { origin: OriginView }) {
  return (
    <span class="origin">
      {origin.parts.map(({ text, of }, index) => (
        <span key={text}>
          {index > 0 && ' · '}
          {text}
          {of && ' '}
          {of && <a href={link(of.kind, of.id)}>{of.id}</a>}
        </span>
      ))}
    </span>
  );
}

/** Shows the origin of one stored run, plan, comparison or sweep, once its context has loaded. */
export function StoredOrigin({ of }: { of: HasOrigin }) {
  const { data, error } = useApi<OriginContext>(`/origin/${encodeURIComponent(of.id)}`);
  return data || error ? <OriginLine origin={originOf(of, data)} /> : null;
}
