import type { Command } from 'commander';
import { formatCatalogue } from '../../render/catalogue-text.js';
import type { Session } from '../session.js';

export function addList(program: Command, session: Session): void {
  program
    .command('list [scenario]')
    .description("the game's scenarios and their options")
    .action(async (scenario?: string) => {
      const { list } = await import('../../jobs/catalogue.js');
      session.finish(await list({ ...session.job, scenario }), formatCatalogue);
    });
}
