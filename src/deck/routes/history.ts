import { Hono } from 'hono';
import { z } from 'zod';
import { history, show } from '../../plans/history.js';
import { readQuery, wholeNumber } from '../request.js';
import type { Desk } from './desk.js';

const FILTERS = {
  scenario: z.string().optional(),
  verdict: z.string().optional(),
  plan: z.string().optional(),
  limit: wholeNumber.max(200).optional(),
  offset: wholeNumber.optional(),
};

export function historyRoutes({ job }: Desk): Hono {
  return new Hono()
    .get('/history', async (context) =>
      context.json(await history({ ...readQuery(context, FILTERS), ...job })),
    )
    .get('/show/:id', async (context) =>
      context.json(await show({ ...job, id: context.req.param('id') })),
    );
}
