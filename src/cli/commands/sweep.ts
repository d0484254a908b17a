import type { Command } from 'commander';
import { isFault } from '../../formats/run-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import { announceSweep, formatSweep } from '../../render/sweep-text.js';
import { detached } from '../detach.js';
import {
  addLiveFlags,
  collect,
  isolateFlag,
  keepFlag,
  logFlag,
  queueFlag,
  sampleFlag,
} from '../flags.js';
import { rolledSampleNote } from '../rolled-sample.js';
import type { Session } from '../session.js';

export function addSweep(program: Command, session: Session): void {
  addLiveFlags(program.command('sweep'))
    .description('play a plan for each combination of values, all on the same seeds')
    .argument(
      '[words...]',
      'a scenario, total=N for each cell, seed=N, concurrent=N, options and limits',
    )
    .option(
      '--vary <name=values>',
      "an option or limit, and its values: 18,20,22 or 18..24:2 or a menu's, @gear (repeatable)",
      collect,
    )
    .addOption(sampleFlag())
    .addOption(isolateFlag())
    .addOption(queueFlag())
    .addOption(keepFlag('failures'))
    .addOption(logFlag())
    .action(async (words: string[], { log, ...flags }) => {
      if (await detached(session, { ...flags, log }, ['plan', 'stop'])) return;
      const { sweep } = await import('../../jobs/sweep/sweep.js');
      const noteSample = rolledSampleNote(session, flags);
      const result = await sweep({
        ...session.job,
        ...flags,
        words,
        onLog: session.logTo(log),
        onStart(started) {
          noteSample(started);
          session.note(announceSweep(started));
          session.progress.update(0, started.total * started.cells.length, 'runs');
        },
        onProgress: ({ finished, total }) => session.progress.update(finished, total, 'runs'),
      });
      finishSweep(session, result);
    });
}

export function finishSweep(session: Session, result: SweepRecord): void {
  const faulted = result.cells.some(({ verdicts }) => Object.keys(verdicts).some(isFault));
  session.finish(result, formatSweep, !faulted);
}
