import { formatImport } from '../../render/import-text.js';
import type { CliContext } from '../context.js';
import { collect } from '../flags.js';
import { isPassed } from './plan-start.js';

export function addImport(cli: CliContext): void {
  cli.program
    .command('import')
    .description("add runs from Runback's runs.jsonl or mod-dungeon-clear's dc_testruns.jsonl")
    .argument('<files...>', 'files with one JSON record a line')
    .option(
      '--require <gate>',
      'exit 1 unless it holds for the plan that the shards make (repeatable)',
      collect,
    )
    .action(async (files: string[], flags) => {
      const { importRecords } = await import('../../jobs/import/import.js');
      const result = await importRecords({ ...cli.job, ...flags, files });
      const passed = flags.require === undefined || result.joined.every(isPassed);
      const context = await cli.resultContext(result.joined);
      cli.finish(result, (found, command) => formatImport(found, command, context), passed);
    });
}
