import { useEffect, useMemo } from 'preact/hooks';
import type { ViewedRun } from '../../../../jobs/viewer/viewer.js';
import type { Filling, Overview } from '../../../../workers/viewer/protocol.js';
import { type Loaded, useApi } from '../../api.js';
import { ErrorNotice, Loading } from '../../components/notices.js';
import { FrameBuffer, viewPath } from './frame-buffer.js';

const PROGRESS_EVERY_MS = 300;

export interface OpenRun {
  viewed: ViewedRun;
  /** There is none while the run fills in. */
  overview: Overview | undefined;
  buffer: FrameBuffer;
}

interface OpenRunState extends Loaded<OpenRun> {
  viewed: ViewedRun | undefined;
}

export function useOpenRun(id: string, canReplay = true): OpenRunState {
  const first = useApi<ViewedRun>(canReplay ? viewPath(id) : undefined);
  const second = useApi<Overview>(first.data && viewPath(id, '/overview'));
  const [viewed, overview] = [first.data, second.data];
  const { error, reload, retry } = first.error ? first : second;
  const progress = useApi<{ filling?: Filling }>(
    viewed && !overview && !error ? viewPath(id, '/progress') : undefined,
  );
  useEffect(() => {
    if (!progress.data && !progress.error) return;
    const timer = setTimeout(progress.reload, PROGRESS_EVERY_MS);
    return () => clearTimeout(timer);
  }, [progress.data, progress.error]);
  const buffer = useMemo(
    () => viewed && new FrameBuffer(id, viewed.lastTick ?? 0, viewed.ticksPerSecond ?? 1),
    [viewed],
  );
  const seen = overview ?? progress.data?.filling;
  if (seen) buffer?.note(seen);
  const isOpen = !error && (overview ?? buffer?.filling) !== undefined;
  const data = useMemo(
    () => (isOpen && viewed && buffer ? { viewed, overview, buffer } : undefined),
    [isOpen, buffer, overview],
  );
  return { viewed, data, error, reload, retry };
}

/** Replaces the world panel until a run is open, or if it cannot be opened. */
export function OpenRunPlaceholder({ opening }: { opening: OpenRunState }) {
  const { viewed, error, retry } = opening;
  if (error) return <ErrorNotice message={`This cannot be played. ${error}`} onRetry={retry} />;
  return (
    <section class="card opening">
      <Loading what={viewed ? 'Starting its replay' : 'Loading its build'} />
    </section>
  );
}
