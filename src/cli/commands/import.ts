import type { Command } from 'commander';
import { formatImport } from '../../report/import-text.js';
import type { Session } from '../session.js';

export function addImport(program: Command, session: Session): void {
  program
    .command('import')
    .description("add runs from Runback's runs.jsonl or mod-dungeon-clear's dc_testruns.jsonl")
    .argument('<files...>', 'files with one JSON record a line')
    .action(async (files: string[]) => {
      const { importRecords } = await import('../../plans/import.js');
      session.finish(await importRecords({ ...session.job, files }), formatImport);
    });
}
