// A live row is what `status` and the Deck's cards say of something that is playing.

import type { LivePlan, LiveRun } from '../formats/live-record.js';
import { measureOf } from '../formats/measure.js';
import type { OriginContext } from '../formats/origin.js';
import { changeFormat } from './comparison-wording.js';
import { furthestPoint } from './exploration-wording.js';
import { clock, count, decimal, percent, span } from './format-value.js';
import { originOf } from './origin.js';
import { statusOf } from './status.js';

export function gameTime({ tick, ticksPerSecond }: Pick<LiveRun, 'tick' | 'ticksPerSecond'>) {
  return ticksPerSecond ? clock(tick / ticksPerSecond) : `tick ${tick}`;
}

/** A comparison's rate is the change from A to B, and it may be decided long before its last pair. */
export function livePlanRow(plan: LivePlan, context?: OriginContext) {
  const { kind, finished, total, rate, interval, msLeft } = plan;
  const compared = kind === 'comparison';
  const measure = measureOf(plan);
  const [change, unit] = changeFormat(measure);
  const known = rate !== null && interval !== null;
  return {
    status: statusOf(plan),
    counted: compared ? 'Pairs' : 'Runs',
    finished: `${finished} of ${total}${compared ? ' at most' : ''}`,
    share: finished / total,
    rateLabel: compared
      ? `B less A${measure.kind === 'rate' ? '' : `, ${measure.name}`}`
      : plan.sweepId
        ? 'Rate of this cell'
        : 'Success rate',
    rate: known ? (compared ? change(rate) + unit : percent(rate)) : '',
    intervalLabel: compared ? 'Interval' : '95% interval',
    interval: known ? span(interval, compared ? change : percent) : '',
    timeLeft:
      msLeft === null ? '' : `${compared ? 'up to ' : ''}${clock(Math.ceil(msLeft / 1000))}`,
    origin: originOf(plan, context),
    ...(plan.explored && exploredPart(plan, plan.explored)),
  };
}

/** An exploration has no rate. Its new states and its furthest point stand in that place. */
function exploredPart({ finished, total }: LivePlan, explored: NonNullable<LivePlan['explored']>) {
  return {
    counted: 'Search',
    finished: `${finished} of ${total} ${explored.unit}`,
    share: finished / (total || 1),
    ...(explored.unit === 's' && { timeLeft: finished < total ? clock(total - finished) : '' }),
    rateLabel: 'Seen',
    rate: count(explored.states, 'new state'),
    intervalLabel: 'Furthest',
    interval: furthestPoint(explored),
  };
}

export function liveRunRow(run: LiveRun, context?: OriginContext) {
  const { progress, pace } = run;
  return {
    time: gameTime(run),
    progress: progress === null ? '' : decimal(progress),
    pace: pace === null ? '' : `${decimal(pace)}× real time`,
    origin: originOf(run, context),
  };
}
