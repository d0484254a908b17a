import type { Hono } from 'hono';
import type { Desk } from './desk.js';
import { historyRoutes } from './history.js';

export const ROUTES: ((desk: Desk) => Hono)[] = [historyRoutes];
