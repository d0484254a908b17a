import { formatDiff } from '../../render/replay-text.js';
import type { CliContext } from '../context.js';
import { newFieldsFlag } from '../flags.js';

export function addDiff(cli: CliContext): void {
  cli.program
    .command('diff <run> <other>')
    .description('the first input or field at which two runs part')
    .addOption(newFieldsFlag())
    .action(async (a: string, b: string, flags) => {
      const { diff } = await import('../../jobs/diff/diff.js');
      const result = await diff({
        ...cli.job,
        ...flags,
        a,
        b,
        onProgress: cli.progress.onTicks,
      });
      cli.finish(result, formatDiff, result.same);
    });
}
