import { once } from 'node:events';
import { Hono } from 'hono';
import { z } from 'zod';
import { analyze } from '../../postmortem/analyze.js';
import { diff } from '../../postmortem/diff-runs.js';
import { MAX_SNAPSHOT_MB } from '../../postmortem/read-snapshot.js';
import { limitBody, readQuery, wholeNumber } from '../request.js';
import { ScreeningRoom } from '../screening-room.js';
import type { Desk } from './desk.js';

const REEL = {
  from: wholeNumber,
  count: wholeNumber.min(1).max(240),
  stride: wholeNumber.min(1).optional(),
};

export function viewRoutes({ job, outlast }: Desk): Hono {
  const room = new ScreeningRoom(job);
  outlast(once(job.signal, 'abort').then(() => room.close()));
  // A page that is left takes its replay with it.
  const whileWanted = (request: Request) => AbortSignal.any([job.signal, request.signal]);
  return new Hono()
    .get('/view/:id', async (context) =>
      context.json(await room.view(context.req.param('id'), ({ viewed }) => viewed)),
    )
    .get('/view/:id/overview', async (context) =>
      context.json(await room.view(context.req.param('id'), (viewer) => viewer.overview())),
    )
    .get('/view/:id/reel', async (context) => {
      const request = readQuery(context, REEL);
      return context.json(
        await room.view(context.req.param('id'), (viewer) => viewer.reel(request)),
      );
    })
    .get('/view/:id/state', async (context) => {
      const { tick } = readQuery(context, { tick: wholeNumber });
      const state: unknown = await room.view(context.req.param('id'), (viewer) =>
        viewer.stateAt(tick),
      );
      return context.json({ tick, state });
    })
    .get('/analyze/:id', async (context) => {
      const subject = room.subject(context.req.param('id'));
      return context.json<object>(
        await analyze({ ...subject, signal: whileWanted(context.req.raw) }),
      );
    })
    .get('/diff', async (context) => {
      const runs = readQuery(context, { a: z.string(), b: z.string() });
      return context.json<object>(
        await diff({ ...job, ...runs, signal: whileWanted(context.req.raw) }),
      );
    })
    .post('/snapshots', limitBody(MAX_SNAPSHOT_MB), async (context) => {
      const { gzipped = false } = readQuery(context, { gzipped: z.stringbool().optional() });
      return context.json({
        id: room.upload(new Uint8Array(await context.req.arrayBuffer()), gzipped),
      });
    });
}
