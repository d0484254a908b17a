import type { Command } from 'commander';
import { formatCatalogue } from '../../render/catalogue-text.js';
import type { CliContext } from '../context.js';

export function addList(program: Command, cli: CliContext): void {
  program
    .command('list [scenario]')
    .description("the game's scenarios and their options")
    .action(async (scenario?: string) => {
      const { list } = await import('../../jobs/catalogue.js');
      cli.finish(await list({ ...cli.job, scenario }), formatCatalogue);
    });
}
