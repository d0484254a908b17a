// A page's own picture: at the tick that is shown, or as it was stored when the run failed.
import './picture.css';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { LastFrame } from '../../../../jobs/history/screenshots.js';
import { whyNoScreenshot } from '../../../../views/screenshot-wording.js';
import { call, useApi, withQuery } from '../../api.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, Message } from '../../components/notices.js';
import { type FrameBuffer, viewPath } from './frame-buffer.js';
import type { Playback } from './use-playback.js';

/** One request is under way at a time, so playback leaves out the ticks that it has no time to draw. */
export function Picture({ buffer, playback }: { buffer: FrameBuffer; playback: Playback }) {
  const tick = Math.min(Math.floor(playback.tick), buffer.lastTick);
  const [shown, setShown] = useState<{ tick?: number; jpeg?: string; error?: string }>({});
  const busy = useRef(false);
  const latest = useRef(tick);
  latest.current = tick;
  useEffect(() => {
    if (busy.current || shown.tick === tick) return;
    busy.current = true;
    // Playback is at tick 0 for the first render only, and that picture would cost a browser's start.
    setTimeout(async () => {
      const asked = { tick: latest.current };
      const found = await call<{ jpeg: string }>(
        withQuery(viewPath(buffer.id, '/picture'), asked),
      ).catch((error: Error) => ({ error: error.message }));
      busy.current = false;
      setShown({ ...asked, ...found });
    });
  }, [tick, shown]);
  if (shown.error) return <ErrorNotice message={shown.error} onRetry={() => setShown({})} />;
  const lag = Math.abs(tick - (shown.tick ?? -Infinity));
  const isBehind = lag > (playback.playing ? (playback.ticksPerSecond ?? 1) * playback.speed : 0);
  return (
    <div class="picture" data-picture={shown.tick} aria-busy={isBehind}>
      <Jpeg jpeg={shown.jpeg} label={`The game at tick ${shown.tick ?? tick}`} />
      {isBehind && <span class="drawing">Drawing tick {tick.toLocaleString('en')}…</span>}
    </div>
  );
}

/** The stored frame stands in for the viewer, until that is open or if it cannot be. */
export function StoredPicture({ id }: { id: string }) {
  const frame = useApi<{ frame?: LastFrame }>(`/screenshot/${encodeURIComponent(id)}`).data?.frame;
  if (!frame) return null;
  return (
    <Card title="Last frame">
      {frame.jpeg ? (
        <div class="picture">
          <Jpeg jpeg={frame.jpeg} label="The run's last frame" />
        </div>
      ) : (
        <p class="muted">
          <Message text={whyNoScreenshot(frame)} />
        </p>
      )}
    </Card>
  );
}

/** A canvas keeps the last picture until the next is decoded, so playback does not flicker. */
function Jpeg({ jpeg, label }: { jpeg: string | undefined; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!jpeg) return;
    let isLatest = true;
    const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
    void createImageBitmap(new Blob([bytes])).then((image) => {
      if (isLatest && canvas.current) {
        Object.assign(canvas.current, { width: image.width, height: image.height });
        canvas.current.getContext('2d')?.drawImage(image, 0, 0);
      }
      image.close();
    });
    return () => {
      isLatest = false;
    };
  }, [jpeg]);
  return <canvas ref={canvas} role="img" aria-label={label} />;
}
