import type { Hono } from 'hono';
import type { Desk } from './desk.js';
import { historyRoutes } from './history.js';
import { launchRoutes } from './launch.js';
import { viewRoutes } from './view.js';

export const ROUTES: ((desk: Desk) => Hono)[] = [historyRoutes, launchRoutes, viewRoutes];
