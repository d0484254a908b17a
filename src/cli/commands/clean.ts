import type { Command } from 'commander';
import { formatClean } from '../../report/store-text.js';
import { numberFrom } from '../flags.js';
import type { Session } from '../session.js';

export function addClean(program: Command, session: Session): void {
  program
    .command('clean')
    .description('free old builds and recordings; records stay')
    .option('--older-than <days>', 'what counts as old (default: 14)', numberFrom(0, 'number'))
    .option('--all', 'remove every build and recording')
    .option('--dry-run', 'only say what would go')
    .action(async ({ olderThan, ...flags }) => {
      const { clean } = await import('../../plans/clean.js');
      session.finish(
        await clean({ ...session.job, ...flags, olderThanDays: olderThan }),
        formatClean,
      );
    });
}
