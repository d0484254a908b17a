import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { parseNumber } from '../../game/words.js';
import { histograms, intervalTrace } from '../../jobs/history/charts.js';
import { history, type ShowOptions, show, showResult } from '../../jobs/history/history.js';
import { originContext } from '../../jobs/history/origins.js';
import { lastFrameOf } from '../../jobs/history/screenshots.js';
import { readQuery, wholeNumber } from '../request.js';
import type { RouteContext } from './context.js';

const text = z.string().optional();
const bound = z
  .string()
  .transform((typed) => parseNumber(typed) ?? typed)
  .pipe(z.number())
  .optional();

const FILTERS = {
  kind: text,
  scenario: text,
  verdict: text,
  plan: text,
  reason: text,
  site: text,
  milestone: text,
  exact: z.stringbool().optional(),
  finding: text,
  task: text,
  symptom: text,
  metric: text,
  min: bound,
  max: bound,
  below: bound,
  limit: wholeNumber.max(200).optional(),
  offset: wholeNumber.optional(),
};

export function historyRoutes({ job }: RouteContext): Hono {
  const byId = (work: (options: ShowOptions) => Promise<object>) => async (context: Context) => {
    readQuery(context, {});
    return context.json(await work({ ...job, id: context.req.param('id') as string }));
  };
  return new Hono()
    .get('/history', async (context) => {
      const found = await history({ ...readQuery(context, FILTERS), ...job });
      const entries = [
        ...found.runs,
        ...found.plans,
        ...found.comparisons,
        ...found.sweeps,
        ...found.explorations,
      ];
      return context.json<object>({ ...found, ...(await originContext(job, entries)) });
    })
    .get('/show/:id', byId(show))
    .get('/result/:id', byId(showResult))
    .get(
      '/origin/:id',
      byId(({ id, ...options }) => originContext(options, id)),
    )
    .get(
      '/screenshot/:id',
      byId(async (options) => {
        const entry = await show(options);
        return { frame: 'reason' in entry ? await lastFrameOf(options, entry) : undefined };
      }),
    )
    .get('/histograms/:id', byId(histograms))
    .get('/trace/:id', byId(intervalTrace));
}
