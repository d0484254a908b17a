import type { Catalogue, MenuResult } from '../game/catalogue.js';
import type { Request } from '../game/request.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { requestOf } from './start.js';

export interface ListOptions extends JobOptions {
  /** List only this scenario. */
  scenario?: string;
}

/** Lists the game's scenarios, options and menus. */
export function list(options: ListOptions = {}): Promise<Catalogue> {
  return runJob(options, async (job) => {
    const worker = await job.startCurrentWorker();
    return worker.call('describe', options.scenario ?? null, job.project.config.limits ?? {});
  });
}

export interface MenuOptions extends JobOptions, Pick<Request, 'words' | 'scenario' | 'options'> {
  name: string;
}

/** Gives the values worth trying for one option. */
export function menu(options: MenuOptions): Promise<MenuResult> {
  return runJob(options, async (job) => {
    const worker = await job.startCurrentWorker();
    return worker.call('menu', options.name, requestOf(options));
  });
}
