import type { Command } from 'commander';
import { usageError } from '../../errors.js';
import { formatHistory } from '../../report/store-text.js';
import { numberFrom } from '../flags.js';
import type { Session } from '../session.js';

export function addHistory(program: Command, session: Session): void {
  program
    .command('history [scenario]')
    .description('stored runs and plans, newest first')
    .option('--scenario <name>', 'only this scenario')
    .option('--verdict <verdict>', 'only runs with this verdict')
    .option('--plan <id>', 'only the runs of this plan')
    .option('--limit <n>', 'how many to list (default: 20)', numberFrom(1))
    .option('--offset <n>', 'how many of the newest to skip', numberFrom(0))
    .action(async (scenario: string | undefined, flags) => {
      if (scenario?.includes('=')) {
        throw usageError(
          `history takes its filters as flags, such as --${scenario.replace('=', ' ')}.`,
        );
      }
      if (scenario && flags.scenario) throw usageError('The scenario is given twice. Keep one.');
      const { history } = await import('../../plans/history.js');
      const filtered = Boolean(
        scenario || flags.scenario || flags.verdict || flags.plan || flags.offset,
      );
      session.finish(await history({ ...session.job, scenario, ...flags }), (found, command) =>
        formatHistory(found, command, filtered),
      );
    });
}
