import type { Live, LivePlan, LiveRun } from '../formats/live-record.js';
import type { PlanStatus, StopResult } from '../jobs/live/live.js';
import { count, decimal, shorten } from '../views/format-value.js';
import { gameTime, rateSoFar, timeLeft } from '../views/live-wording.js';
import { type Commands, lines, paragraphs, red, section, table } from './text.js';

export function formatStatus({ plans, runs, interrupted }: Live, command: Commands): string {
  return paragraphs(
    plans.length + runs.length === 0 && 'Nothing is live.',
    section('Live plans', planTable(plans)),
    section('Live runs', runTable(runs)),
    section(
      'Interrupted, because their process died',
      paragraphs(planTable(interrupted.plans), runTable(interrupted.runs)),
    ),
    runs[0] && `Watch one: ${command('watch', runs[0].id)}`,
  );
}

export function formatPlanStatus({ plans }: PlanStatus, command: Commands): string {
  return planTable(plans) || `No plan is live. Those that have ended: ${command('history')}`;
}

function planTable(plans: LivePlan[]): string {
  const rows = plans.map((plan) => [
    plan.id,
    plan.kind,
    plan.scenario,
    plan.state === 'interrupted' ? red(plan.state) : plan.state,
    `${plan.finished}/${plan.total}`,
    ...rateSoFar(plan),
    timeLeft(plan),
  ]);
  const head = ['id', 'kind', 'scenario', 'state', 'finished', 'so far', 'interval', 'time left'];
  return table(rows, head, [4, 5, 7]);
}

function runTable(runs: LiveRun[]): string {
  const rows = runs.map((run) => [
    run.id,
    run.scenario,
    run.seed,
    gameTime(run),
    shorten(run.state ?? '', 30),
    run.progress === null ? '' : decimal(run.progress),
    run.planId ?? '',
  ]);
  return table(
    rows,
    ['id', 'scenario', 'seed', 'game time', 'state', 'progress', 'plan'],
    [2, 3, 5],
  );
}

export function formatStop({ plans, runs, pending }: StopResult, command: Commands): string {
  if (plans.length + runs.length === 0) return 'Nothing is live, so nothing was stopped.';
  const stopped = ({ id }: { id: string }) => !pending.includes(id);
  const alone = runs.filter(({ planId }) => plans.length === 0 || planId === null);
  const goOn = plans.length === 0 && (runs.find(({ planId }) => planId !== null)?.planId ?? '');
  return lines(
    ...plans
      .filter(stopped)
      .map(({ id, kind }) => `Stopped ${kind} ${id}. Its summary: ${command('show', id)}`),
    ...alone
      .filter(stopped)
      .map(({ id, scenario, seed }) => `Stopped run ${id} (${scenario} seed=${seed}).`),
    goOn && `Its plan goes on. To stop that too: ${command('plan', 'stop', goOn)}`,
    pending.length > 0 &&
      `${count(pending.length, 'command')} did not answer: ${pending.join(', ')}. A suspended process stops once it runs again.`,
  );
}
