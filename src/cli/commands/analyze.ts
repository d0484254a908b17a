import { RULES } from '../../jobs/option-rules.js';
import { formatCapture, formatOpening, formatRest } from '../../render/analyze-text.js';
import type { CliContext } from '../context.js';
import { addMotionFlags, motionOf, newFieldsFlag, parserOf } from '../flags.js';

export function addAnalyze(cli: CliContext): void {
  const command = cli.program
    .command('analyze <file|run>')
    .description('check that a snapshot or a run replays, and say who is stuck in it')
    .option('--tick <n>', 'look at the window that ends at this tick', parserOf(RULES.tick))
    .option('--no-replay', 'look only at the captured state')
    .option('--ahead', 'skip the replay: load the capture, and play one window on')
    .option('--bot', 'with --ahead, let the bot give inputs')
    .option('--current', "replay a run on today's code, in place of the build that made it")
    .addOption(newFieldsFlag());
  addMotionFlags(command).action(async (target: string, flags) => {
    const { analyze } = await import('../../jobs/analyze/analyze.js');
    const result = await analyze({
      ...cli.job,
      ...flags,
      target,
      motion: motionOf(flags),
      onCapture: (soFar) => cli.preview(soFar, formatOpening),
      onProgress: cli.progress.onTicks,
    });
    const format = result.mode === 'capture' ? formatCapture : formatRest;
    cli.finish(result, format, result.replay.result !== 'fail' && !result.fault);
  });
}
