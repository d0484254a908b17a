import { formatMenu } from '../../render/catalogue-text.js';
import type { CliContext } from '../context.js';

export function addMenu(cli: CliContext): void {
  const open = async (name: string, words: string[]) => {
    const { menu } = await import('../../jobs/catalogue.js');
    cli.finish(await menu({ ...cli.job, name, words }), formatMenu);
  };
  cli.program
    .command('menu <name> [words...]')
    .description('values worth trying for one option')
    .action(open);
  cli.program
    .command('gear [words...]')
    .description('short for `menu gear`')
    .action((words: string[]) => open('gear', words));
}
