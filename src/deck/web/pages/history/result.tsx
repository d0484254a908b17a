import { useEffect } from 'preact/hooks';
import type { Entries, Table } from '../../../../store/tables.js';
import { type Address, link } from '../../address.js';
import { useApi } from '../../api.js';
import { WhenLoaded } from '../../components/notices.js';
import { Comparison } from './comparison.js';
import { Plan } from './plan.js';
import { Sweep } from './sweep.js';

/** The id decides what is shown, since a run's `planId` may name a comparison. */
export function ResultPage({ id }: Address) {
  const loaded = useApi<Entries[Table]>(`/show/${encodeURIComponent(id)}`);
  const { data } = loaded;
  useEffect(() => {
    if (data && !('state' in data)) location.replace(link('run', data.id));
  }, [data]);
  return (
    <WhenLoaded loaded={loaded} what="Reading the results">
      {(found) => {
        if (!('state' in found)) return null;
        if ('cells' in found) return <Sweep sweep={found} />;
        return 'method' in found ? <Comparison comparison={found} /> : <Plan plan={found} />;
      }}
    </WhenLoaded>
  );
}
