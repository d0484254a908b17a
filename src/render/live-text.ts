import type { Live, LivePlan, LiveRun } from '../formats/live-record.js';
import type { OriginContext } from '../formats/origin.js';
import type { PlanStatus, StopResult } from '../jobs/live/live.js';
import { count, shorten } from '../views/format-value.js';
import { livePlanRow, liveRunRow } from '../views/live-rows.js';
import { tableWithOrigins } from './list-text.js';
import { type Commands, lines, paintStatus, paragraphs, section } from './text.js';

export function formatStatus(
  { plans, runs, interrupted }: Live,
  command: Commands,
  context?: OriginContext,
): string {
  return paragraphs(
    plans.length + runs.length === 0 && 'Nothing is live.',
    section('Live plans', planTable(plans, context)),
    section('Live runs', runTable(runs, context)),
    section(
      'Interrupted, because their process died',
      paragraphs(planTable(interrupted.plans, context), runTable(interrupted.runs, context)),
    ),
    runs[0] && `Watch one: ${command('watch', runs[0].id)}`,
  );
}

export function formatPlanStatus(
  { plans }: PlanStatus,
  command: Commands,
  context?: OriginContext,
): string {
  return (
    planTable(plans, context) || `No plan is live. Those that have ended: ${command('history')}`
  );
}

function planTable(plans: LivePlan[], context?: OriginContext): string {
  return tableWithOrigins(
    plans.map((plan) => {
      const { status, finished, rate, interval, timeLeft, origin } = livePlanRow(plan, context);
      const { id, kind, scenario } = plan;
      return {
        origin,
        cells: [id, kind, scenario, paintStatus(status), finished, rate, interval, timeLeft],
      };
    }),
    ['id', 'kind', 'scenario', 'state', 'finished', 'so far', 'interval', 'time left'],
    [4, 5, 7],
  );
}

function runTable(runs: LiveRun[], context?: OriginContext): string {
  return tableWithOrigins(
    runs.map((run) => {
      const { time, progress, origin } = liveRunRow(run, context);
      const state = shorten(run.state ?? '', 30);
      return { origin, cells: [run.id, run.scenario, `${run.seed}`, time, state, progress] };
    }),
    ['id', 'scenario', 'seed', 'game time', 'state', 'progress'],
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
