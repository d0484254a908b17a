import type { Command } from 'commander';
import { formatPlanStatus, formatStatus, formatStop } from '../../render/live-text.js';
import type { Session } from '../session.js';

const jobs = () => import('../../jobs/live/live.js');

export function addLive(program: Command, session: Session): void {
  program
    .command('status')
    .description('the live runs and plans of every process')
    .action(async () => session.finish(await (await jobs()).status(session.job), formatStatus));
  program
    .command('stop')
    .description('end live runs as aborted; `all` stops the plans too')
    .argument('[target]', 'an id, a scenario or all (default: the only live run)')
    .action(async (target?: string) => {
      const result = await (await jobs()).stop({ ...session.job, target });
      session.finish(result, formatStop, result.pending.length === 0);
    });
}

export function addPlanLive(plan: Command, session: Session): void {
  plan
    .command('status')
    .description('the live plans, with the rate so far and the time left')
    .action(async () =>
      session.finish(await (await jobs()).planStatus(session.job), formatPlanStatus),
    );
  plan
    .command('stop')
    .description('stop a plan, comparison or sweep with its runs, and write its summary')
    .argument('[target]', 'an id, a scenario or all (default: the only live one)')
    .action(async (target?: string) => {
      const result = await (await jobs()).planStop({ ...session.job, target });
      session.finish(result, formatStop, result.pending.length === 0);
    });
}
