import { formatRunInFull } from '../../render/run-text.js';
import type { CliContext } from '../context.js';

export function addShow(cli: CliContext): void {
  cli.program
    .command('show')
    .description("a run's record, or the summary of a plan, comparison, sweep or exploration")
    .argument('<id>', 'an id, the start of one, or `last`')
    .action(async (id: string) => {
      const { show } = await import('../../jobs/history/history.js');
      const entry = await show({ ...cli.job, id });
      if (!('reason' in entry)) return cli.finishResult(entry);
      const context = await cli.originContext([entry]);
      const { lastFrameOf } = await import('../../jobs/history/screenshots.js');
      const frame = await lastFrameOf(cli.job, entry);
      cli.finish({ ...entry, screenshot: frame?.file }, (found, command) =>
        formatRunInFull(found, command, context, frame),
      );
    });
}
