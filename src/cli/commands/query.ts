import { RULES } from '../../jobs/option-rules.js';
import { formatQuery } from '../../render/query-text.js';
import type { CliContext } from '../context.js';
import { collect, newFieldsFlag, parserOf } from '../flags.js';

export function addQuery(cli: CliContext): void {
  const tick = parserOf(RULES.tick);
  cli.program
    .command('query <run|file>')
    .description("ask a run for its state, a field's changes, or the line that made them")
    .option('--path <path>', 'a part of the state, such as units.*.hp; may be repeated', collect)
    .option('--tick <n>', 'the tick to look at (default: the last)', tick)
    .option('--from <n>', 'list each change from this tick on', tick)
    .option('--to <n>', 'list each change up to this tick', tick)
    .option('--agent <id>', "tell one agent's story, and show its fields")
    .option('--writes', 'find the source line that made each change')
    .option('--current', "replay a run on today's code, in place of the build that made it")
    .addOption(newFieldsFlag())
    .action(async (target: string, { path: paths, ...flags }) => {
      const { query } = await import('../../jobs/query/query.js');
      const onProgress = cli.progress.onTicks;
      const result = await query({ ...cli.job, ...flags, target, paths, onProgress });
      cli.finish(result, formatQuery, result.verified);
    });
}
