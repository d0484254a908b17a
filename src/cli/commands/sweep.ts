import { isFault } from '../../formats/run-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import { announceSweep } from '../../views/sweep-view.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import {
  addLiveFlags,
  addMotionFlags,
  byFlag,
  collect,
  isolateFlag,
  keepFlag,
  logFlag,
  queueFlag,
  sampleFlag,
  scanFlag,
  scanOf,
} from '../flags.js';
import { rolledSampleNote } from '../rolled-sample.js';

export function addSweep(cli: CliContext): void {
  const command = addLiveFlags(cli.program.command('sweep'))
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
    .addOption(byFlag())
    .addOption(scanFlag())
    .addOption(sampleFlag())
    .addOption(isolateFlag())
    .addOption(queueFlag())
    .addOption(keepFlag('failures'))
    .addOption(logFlag());
  addMotionFlags(command).action(async (words: string[], { log, ...flags }) => {
    if (await detached(cli, { ...flags, log }, ['plan', 'stop'])) return;
    const { sweep } = await import('../../jobs/sweep/sweep.js');
    const noteSample = rolledSampleNote(cli, flags);
    const result = await sweep({
      ...cli.job,
      ...flags,
      words,
      motion: scanOf(flags),
      onLog: cli.logTo(log),
      onStart(started) {
        noteSample(started);
        cli.note(announceSweep(started));
        cli.progress.update(0, started.total * started.cells.length, 'runs');
      },
      onProgress: ({ finished, total }) => cli.progress.update(finished, total, 'runs'),
    });
    await finishSweep(cli, result);
  });
}

export function finishSweep(cli: CliContext, result: SweepRecord): Promise<void> {
  const faulted = result.cells.some(({ verdicts }) => Object.keys(verdicts).some(isFault));
  return cli.finishResult(result, !faulted);
}
