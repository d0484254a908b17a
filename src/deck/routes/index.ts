import type { Hono } from 'hono';
import type { RouteContext } from './context.js';
import { historyRoutes } from './history.js';
import { launchRoutes } from './launch.js';
import { viewRoutes } from './view.js';

export const ROUTES: ((routeContext: RouteContext) => Hono)[] = [
  historyRoutes,
  launchRoutes,
  viewRoutes,
];
