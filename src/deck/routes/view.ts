import { once } from 'node:events';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { MAX_SNAPSHOT_MB } from '../../formats/snapshot.js';
import { analyze } from '../../jobs/analyze/analyze.js';
import { diff } from '../../jobs/diff/diff.js';
import { query } from '../../jobs/query/query.js';
import { limitBody, readQuery, wholeNumber } from '../request.js';
import { ViewerPool } from '../viewer-pool.js';
import type { RouteContext } from './context.js';

/** With `early`, the answer does not wait for the whole replay to be checked. */
const EARLY = { early: z.stringbool().default(false) };

const REEL = {
  ...EARLY,
  from: wholeNumber,
  count: wholeNumber.min(1).max(240),
  stride: wholeNumber.min(1).optional(),
  trail: z.stringbool().optional(),
  /** With `exact`, the last frame is never rough, even if that takes a replay from the seed. */
  exact: z.stringbool().optional(),
};

export function viewRoutes({ job, waitUntil }: RouteContext): Hono {
  const pool = new ViewerPool(job);
  waitUntil(once(job.signal, 'abort').then(() => pool.close()));

  const route =
    <Shape extends z.ZodRawShape>(
      shape: Shape,
      work: (id: string, query: z.output<z.ZodObject<Shape>>, context: Context) => Promise<object>,
    ) =>
    async (context: Context) =>
      context.json(await work(context.req.param('id') ?? '', readQuery(context, shape), context));

  /** The job is aborted when the page is left. */
  const signalOf = ({ req }: Context) => AbortSignal.any([job.signal, req.raw.signal]);

  const viewed = route({}, (id) => pool.open(id));
  const progress = route({}, (id) =>
    pool.view(id, async (viewer) => ({ filling: (await viewer.preview())?.filling })),
  );
  const overview = route({}, (id) => pool.view(id, (viewer) => viewer.overview()));
  const reel = route(REEL, (id, { exact, early, ...request }) =>
    pool.seek(id, early, (viewer) => (exact ? viewer.reel(request) : viewer.skim(request))),
  );
  const state = route({ ...EARLY, tick: wholeNumber }, (id, { tick, early }) =>
    pool.seek(id, early, async (viewer) => ({ tick, state: await viewer.stateAt(tick) })),
  );
  // A picture has a worker of its own, so its failure is no reason to close the viewer.
  const picture = route({ tick: wholeNumber }, async (id, { tick }) => ({
    tick,
    jpeg: await (await pool.view(id, (viewer) => viewer)).pictureAt(tick),
  }));
  const analysis = route({}, (id, _, context) =>
    pool.withTarget(id, (target) => analyze({ ...target, signal: signalOf(context) })),
  );
  const changes = route(
    { path: z.string(), from: wholeNumber, to: wholeNumber },
    (id, { path, ...range }, context) =>
      pool.withTarget(id, (target) =>
        query({ ...target, ...range, paths: [path], writes: true, signal: signalOf(context) }),
      ),
  );
  const difference = route({ a: z.string(), b: z.string() }, (_, runs, context) =>
    diff({ ...job, ...runs, signal: signalOf(context) }),
  );
  // The name is only quoted in messages.
  const upload = route({ name: z.string().max(255).optional() }, async (_, { name }, { req }) => ({
    id: await pool.upload(new Uint8Array(await req.arrayBuffer()), name),
  }));

  return new Hono()
    .get('/view/:id', viewed)
    .get('/view/:id/progress', progress)
    .get('/view/:id/overview', overview)
    .get('/view/:id/reel', reel)
    .get('/view/:id/state', state)
    .get('/view/:id/picture', picture)
    .get('/analyze/:id', analysis)
    .get('/query/:id', changes)
    .get('/diff', difference)
    .post('/snapshots', limitBody(MAX_SNAPSHOT_MB), upload);
}
