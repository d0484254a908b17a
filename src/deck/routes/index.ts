import { historyRoutes } from './history.js';
import { launchRoutes } from './launch.js';
import { viewRoutes } from './view.js';

export const ROUTES = [historyRoutes, launchRoutes, viewRoutes];
