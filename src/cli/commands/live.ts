import type { Command } from 'commander';
import type { LivePlan, LiveRun } from '../../formats/live-record.js';
import { formatPlanStatus, formatStatus, formatStop } from '../../render/live-text.js';
import type { CliContext } from '../context.js';

const jobs = () => import('../../jobs/live/live.js');

async function contextOf(cli: CliContext, live: (LivePlan | LiveRun)[]) {
  if (live.length === 0 || cli.program.opts().json) return undefined;
  return (await import('../../jobs/history/origins.js')).liveContext(cli.job, live);
}

export function addLive(cli: CliContext): void {
  cli.program
    .command('status')
    .description('the live runs and plans of every process')
    .action(async () => {
      const live = await (await jobs()).status(cli.job);
      const shown = [live, live.interrupted].flatMap(({ plans, runs }) => [...plans, ...runs]);
      const context = await contextOf(cli, shown);
      cli.finish(live, (it, command) => formatStatus(it, command, context));
    });
  cli.program
    .command('stop')
    .description('end live runs as aborted; `all` stops the plans too')
    .argument('[target]', 'an id, a scenario or all (default: the only live run)')
    .action(async (target?: string) => {
      const result = await (await jobs()).stop({ ...cli.job, target });
      cli.finish(result, formatStop, result.pending.length === 0);
    });
}

export function addPlanLive(plan: Command, cli: CliContext): void {
  plan
    .command('status')
    .description('the live plans, with the rate so far and the time left')
    .action(async () => {
      const live = await (await jobs()).planStatus(cli.job);
      const context = await contextOf(cli, live.plans);
      cli.finish(live, (it, command) => formatPlanStatus(it, command, context));
    });
  plan
    .command('stop')
    .description('stop a plan, comparison or sweep with its runs, and write its summary')
    .argument('[target]', 'an id, a scenario or all (default: the only live one)')
    .action(async (target?: string) => {
      const result = await (await jobs()).planStop({ ...cli.job, target });
      cli.finish(result, formatStop, result.pending.length === 0);
    });
}
