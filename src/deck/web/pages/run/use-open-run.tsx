import { useEffect, useMemo } from 'preact/hooks';
import type { ViewedRun } from '../../../../jobs/viewer/viewer.js';
import type { Overview } from '../../../../workers/viewer/protocol.js';
import { type Loaded, useApi } from '../../api.js';
import { Meter } from '../../components/indicators.js';
import { ErrorNotice, Loading } from '../../components/notices.js';
import { FrameBuffer, viewPath } from './frame-buffer.js';

export interface OpenRun {
  viewed: ViewedRun;
  overview: Overview;
  buffer: FrameBuffer;
}

interface OpenRunState extends Loaded<OpenRun> {
  id: string;
  viewed: ViewedRun | undefined;
}

export function useOpenRun(id: string, canReplay = true): OpenRunState {
  const first = useApi<ViewedRun>(canReplay ? viewPath(id) : undefined);
  const second = useApi<Overview>(first.data && viewPath(id, '/overview'));
  const [viewed, overview] = [first.data, second.data];
  const data = useMemo(
    () =>
      viewed &&
      overview && {
        viewed,
        overview,
        buffer: new FrameBuffer(id, overview, viewed.ticksPerSecond ?? 1),
      },
    [viewed, overview],
  );
  const { error, reload, retry } = first.error ? first : second;
  return { id, viewed, data, error, reload, retry };
}

/** Replaces the world panel until a run is open, or if it cannot be opened. */
export function OpenRunPlaceholder({
  opening: { id, viewed, error, retry },
}: {
  opening: OpenRunState;
}) {
  const progress = useApi<{ tick: number }>(
    viewed && !error ? viewPath(id, '/progress') : undefined,
  );
  useEffect(() => {
    const timer = setTimeout(progress.reload, 300);
    return () => clearTimeout(timer);
  }, [progress.data]);
  if (error) return <ErrorNotice message={`This cannot be played. ${error}`} onRetry={retry} />;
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
