// Holds each of a viewer's plays from the seed against what was recorded.
import { type CheckpointReport, verifyCheckpoints } from '../../play/checkpoints.js';
import {
  type Divergence,
  findDivergence,
  findDivergenceSoFar,
  hasWholeReports,
  type ReplayEnd,
  readReplayEnd,
} from '../../play/divergence.js';
import type { RunSpec } from '../../play/run.js';
import type { Cursor } from './cursor.js';
import type { ViewRequest } from './protocol.js';

/** Serves one play. */
export class ReplayVerifier {
  readonly hooks: Pick<RunSpec, 'watchers' | 'atEnd'>;
  private readonly spec: ViewRequest;
  private readonly checkpoints: CheckpointReport = {
    lastGoodTick: null,
    failedTick: null,
    matched: 0,
  };
  private end: ReplayEnd | undefined;

  constructor(spec: ViewRequest) {
    this.spec = spec;
    this.hooks = {
      watchers: [verifyCheckpoints(spec.checkpoints ?? [], this.checkpoints)],
      atEnd: (run) => {
        if (spec.record) this.end = readReplayEnd(run);
      },
    };
  }

  /** As far as the play has come. */
  check({ run, outcome }: Cursor): Divergence | undefined {
    const { checkpoints, end } = this;
    const { record, lastTick = 0 } = this.spec;
    // A viewer stops short of most faults, so it reaches the recorded end only without one.
    const reachesEnd = record && (record.fault?.kind ?? 'invariant') === 'invariant';
    if (outcome && reachesEnd)
      return findDivergence(record, { outcome, checkpoints, end, skipMetrics: true });
    return findDivergenceSoFar(record && hasWholeReports(record) ? record : undefined, {
      tick: run.tick,
      observed: run.telemetry.summarize(),
      checkpoints,
      endedEarly: outcome !== undefined && run.tick < lastTick,
    });
  }
}
