import type { CliContext } from '../context.js';
import { addPlanLive } from './live.js';
import { addPlanResume } from './plan-resume.js';
import { addPlanStart } from './plan-start.js';

export function addPlan(cli: CliContext): void {
  const plan = cli.program.command('plan').description('play many seeds, and sum them up');
  for (const add of [addPlanStart, addPlanLive, addPlanResume]) add(plan, cli);
}
