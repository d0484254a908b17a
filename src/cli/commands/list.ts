import { formatCatalogue } from '../../render/catalogue-text.js';
import type { CliContext } from '../context.js';

export function addList(cli: CliContext): void {
  cli.program
    .command('list [scenario]')
    .description("the game's scenarios and their options")
    .action(async (scenario?: string) => {
      const { list } = await import('../../jobs/catalogue.js');
      cli.finish(await list({ ...cli.job, scenario }), formatCatalogue);
    });
}
