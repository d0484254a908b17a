import { Hono } from 'hono';
import { z } from 'zod';
import { again } from '../../plans/again.js';
import { Launchpad } from '../launchpad.js';
import { limitBody, readBody } from '../request.js';
import type { Desk } from './desk.js';

export function launchRoutes(desk: Desk): Hono {
  const pad = new Launchpad(desk);
  return new Hono().post('/again', limitBody(1), async (context) => {
    const asked = await readBody(context, { id: z.string(), current: z.boolean().optional() });
    return context.json(await pad.launch((options) => again({ ...options, ...asked })));
  });
}
