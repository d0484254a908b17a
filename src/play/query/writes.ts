import { ownFrame, type StackFrame } from '../faults.js';
import type { ObservedRun, Observer } from '../observer.js';
import type { Probe, TracedWrite, Untraced } from './trace.js';

/** One query sets this many traps at most, which takes some seconds. */
const MAX_WORK = 10_000_000;
const MAX_FRAMES = 12;

export interface Write {
  /** This is `file:line:column` of the innermost frame in the game's own files. */
  site?: string;
  stack?: StackFrame[];
  untraced?: Untraced;
}

type Found = Write & { paths?: string[] };

/** Finds the write behind each probe, with traps that are set for that tick alone. Ticks must ascend. */
export function writes(asked: { tick: number; probes: Probe[] }[]): Observer<Found[][]> {
  const found: Found[][] = [];
  let isArmed = false;
  let work = 0;

  const explain = (run: ObservedRun, write: TracedWrite): Found => {
    if ('untraced' in write) return write;
    const { frames } = run.session.faults.explain({ stack: write.stack });
    const site = ownFrame(frames)?.site;
    const stack = frames.slice(0, MAX_FRAMES);
    return site ? { site, stack, paths: write.paths } : { untraced: 'unreachable' };
  };

  const onTick = (run: ObservedRun): number => {
    const { session } = run;
    if (isArmed && run.tick === asked[found.length]?.tick) {
      isArmed = false;
      const answer = session.trace?.({ collect: true });
      run.beginOwnWork();
      work += answer?.work ?? 0;
      found.push(answer?.writes.map((write) => explain(run, write)) ?? []);
    }
    if (!session.trace || work > MAX_WORK) {
      const untraced = session.trace ? 'budget' : 'runtime';
      for (const { probes } of asked.slice(found.length))
        found.push(probes.map(() => ({ untraced })));
    }
    const next = asked[found.length];
    if (!next || run.ending) return Infinity;
    if (run.tick < next.tick - 1) return next.tick - 1;
    session.trace?.({ arm: next.probes });
    isArmed = true;
    return next.tick;
  };
  return { onTick, onEnd: onTick, result: () => found };
}
