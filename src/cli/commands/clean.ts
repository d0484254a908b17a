import type { Command } from 'commander';
import { RULES } from '../../jobs/option-rules.js';
import { formatClean } from '../../render/store-text.js';
import { parserOf } from '../flags.js';
import type { Session } from '../session.js';

export function addClean(program: Command, session: Session): void {
  program
    .command('clean')
    .description('free old builds and recordings; records stay')
    .option('--older-than <days>', 'what counts as old (default: 14)', parserOf(RULES.amount))
    .option('--all', 'remove every build and recording')
    .option('--dry-run', 'only say what would go')
    .action(async ({ olderThan, ...flags }) => {
      const { clean } = await import('../../jobs/clean.js');
      session.finish(
        await clean({ ...session.job, ...flags, olderThanDays: olderThan }),
        formatClean,
      );
    });
}
