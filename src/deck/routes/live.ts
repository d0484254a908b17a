import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { messageOf } from '../../errors.js';
import { followLive, type LiveView } from '../../jobs/live/follow-live.js';
import { stop } from '../../jobs/live/live.js';
import type { JobLauncher } from '../job-launcher.js';
import type { LiveEvent } from '../launch.js';
import { limitBody, readBody } from '../request.js';
import type { RouteContext } from './context.js';

export function liveRoutes({ job }: RouteContext, launcher: JobLauncher): Hono {
  return new Hono()
    .get('/live', (context) =>
      streamSSE(context, async (stream) => {
        const left = new AbortController();
        stream.onAbort(() => left.abort());
        const signal = AbortSignal.any([job.signal, left.signal]);
        // An unchanged view is sent too, so that a page can tell quiet from a lost connection.
        const onView = (view: LiveView) =>
          stream.writeSSE({
            data: JSON.stringify({ ...view, launched: launcher.launched } satisfies LiveEvent),
          });
        await followLive({ ...job, signal, onView }).catch((error) =>
          stream.writeSSE({ event: 'problem', data: messageOf(error) }),
        );
      }),
    )
    .post('/stop', limitBody(1), async (context) => {
      const asked = await readBody(context, { target: z.string() });
      return context.json<object>(await stop({ ...job, ...asked }));
    });
}
