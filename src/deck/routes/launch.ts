import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { messageOf, type Warning } from '../../errors.js';
import { quotingOf } from '../../game/shell-quote.js';
import { list, menu } from '../../jobs/catalogue.js';
import { followLive, type LiveView } from '../../jobs/live/follow-live.js';
import { stop } from '../../jobs/live/live.js';
import { again } from '../../jobs/run-again.js';
import { programName } from '../../render/text.js';
import type { Shell } from '../../views/spell-command.js';
import { JobLauncher } from '../job-launcher.js';
import type { LiveEvent } from '../launch.js';
import { LAUNCH, playLaunch, WORDS } from '../play-launch.js';
import { listPresets, PRESET, PRESET_KEY, setPreset } from '../presets.js';
import { limitBody, readBody } from '../request.js';
import type { RouteContext } from './context.js';

export function launchRoutes(routeContext: RouteContext): Hono {
  const { job } = routeContext;
  const launcher = new JobLauncher(routeContext);
  const small = limitBody(1);
  const shell: Shell = {
    program: programName(),
    game: job.game,
    results: job.results,
    quoting: quotingOf(),
  };
  return new Hono()
    .get('/shell', (context) => context.json(shell))
    .get('/catalogue', async (context) => context.json<object>(await list(job)))
    .post('/menu', small, async (context) => {
      const asked = await readBody(context, { name: z.string(), words: WORDS });
      const signal = AbortSignal.any([job.signal, context.req.raw.signal]);
      return context.json<object>(await menu({ ...job, ...asked, signal }));
    })
    .post('/launch', small, async (context) => {
      const launch = await readBody(context, LAUNCH);
      return context.json(await launcher.launch((options) => playLaunch(launch, options)));
    })
    .post('/again', small, async (context) => {
      const asked = await readBody(context, { id: z.string(), current: z.boolean().optional() });
      return context.json(await launcher.launch((options) => again({ ...options, ...asked })));
    })
    .get('/presets', async (context) => context.json(await listPresets(job)))
    .post('/presets', small, async (context) =>
      context.json(await setPreset(job, await readBody(context, PRESET))),
    )
    .post('/presets/delete', small, async (context) =>
      context.json(await setPreset(job, await readBody(context, PRESET_KEY))),
    )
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
        const onWarning = (warning: Warning) => {
          job.onWarning?.(warning);
          void stream.writeSSE({ event: 'warning', data: warning.message });
        };
        await followLive({ ...job, signal, onView, onWarning }).catch((error) =>
          stream.writeSSE({ event: 'problem', data: messageOf(error) }),
        );
      }),
    )
    .post('/stop', small, async (context) => {
      const asked = await readBody(context, { target: z.string() });
      return context.json<object>(await stop({ ...job, ...asked }));
    });
}
