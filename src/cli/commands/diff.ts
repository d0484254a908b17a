import type { Command } from 'commander';
import { formatDiff } from '../../render/replay-text.js';
import { newFieldsFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addDiff(program: Command, session: Session): void {
  program
    .command('diff <run> <other>')
    .description('the first input or field at which two runs part')
    .addOption(newFieldsFlag())
    .action(async (a: string, b: string, flags) => {
      const { diff } = await import('../../jobs/diff/diff.js');
      const result = await diff({
        ...session.job,
        ...flags,
        a,
        b,
        onProgress: ({ tick, ticks }) => session.progress.update(tick, ticks, 'ticks'),
      });
      session.finish(result, formatDiff, result.same);
    });
}
