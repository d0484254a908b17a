// Opens a run or a snapshot for the theatre.
import { useEffect, useMemo } from 'preact/hooks';
import type { Viewed } from '../../../../jobs/viewer/viewer.js';
import type { Overview } from '../../../../workers/viewer/protocol.js';
import { type Loaded, useApi } from '../../api.js';
import { Meter } from '../../parts/marks.js';
import { Loading, Problem } from '../../parts/states.js';
import { Film, viewPath } from './film.js';

export interface Screen {
  viewed: Viewed;
  overview: Overview;
  film: Film;
}

interface Opening extends Loaded<Screen> {
  id: string;
  viewed: Viewed | undefined;
}

export function useScreen(id: string): Opening {
  const first = useApi<Viewed>(viewPath(id));
  const second = useApi<Overview>(first.data && viewPath(id, '/overview'));
  const [viewed, overview] = [first.data, second.data];
  const data = useMemo(
    () =>
      viewed &&
      overview && {
        viewed,
        overview,
        film: new Film(id, overview.ticks, viewed.ticksPerSecond ?? 1),
      },
    [viewed, overview],
  );
  const { error, reload } = first.error ? first : second;
  return { id, viewed, data, error, reload };
}

/** What stands in the theatre's place until a run is open, or if it cannot be. */
export function NotOpen({ opening: { id, viewed, error, reload } }: { opening: Opening }) {
  const progress = useApi<{ tick: number }>(
    viewed && !error ? viewPath(id, '/progress') : undefined,
  );
  useEffect(() => {
    const timer = setTimeout(progress.reload, 300);
    return () => clearTimeout(timer);
  }, [progress.data]);
  if (error) return <Problem message={`This cannot be played. ${error}`} onRetry={reload} />;
  const ticks = viewed?.lastTick ?? 0;
  return (
    <section class="card opening">
      <Loading
        what={
          viewed ? `Playing its ${ticks.toLocaleString('en')} ticks through` : 'Loading its build'
        }
      />
      <Meter label="Played" share={(progress.data?.tick ?? 0) / Math.max(1, ticks)} />
    </section>
  );
}
