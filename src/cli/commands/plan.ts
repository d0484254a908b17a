import type { Command } from 'commander';
import type { Session } from '../session.js';
import { addPlanLive } from './live.js';
import { addPlanResume } from './plan-resume.js';
import { addPlanStart } from './plan-start.js';

export function addPlan(program: Command, session: Session): void {
  const plan = program.command('plan').description('play many seeds, and sum them up');
  for (const add of [addPlanStart, addPlanLive, addPlanResume]) add(plan, session);
}
