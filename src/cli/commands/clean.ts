import { RULES } from '../../jobs/option-rules.js';
import { formatClean } from '../../render/clean-text.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

export function addClean(cli: CliContext): void {
  cli.program
    .command('clean')
    .description('free old builds and recordings; records stay')
    .option('--older-than <days>', 'what counts as old (default: 14)', parserOf(RULES.amount))
    .option('--all', 'remove every build and recording')
    .option('--dry-run', 'only say what would go')
    .action(async ({ olderThan, ...flags }) => {
      const { clean } = await import('../../jobs/clean.js');
      cli.finish(await clean({ ...cli.job, ...flags, olderThanDays: olderThan }), formatClean);
    });
}
