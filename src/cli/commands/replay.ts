import { formatReplay } from '../../render/replay-text.js';
import type { CliContext } from '../context.js';
import { breakAtFlag, inspectFlag, logFlag, newFieldsFlag } from '../flags.js';

export function addReplay(cli: CliContext): void {
  cli.program
    .command('replay <run>')
    .description("play a run's inputs again, and check that it comes out the same")
    .option('--current', "on today's code, in place of the build that made it")
    .option('--headed', "play a page in a window, at the game's own pace")
    .addOption(newFieldsFlag())
    .addOption(logFlag())
    .addOption(inspectFlag())
    .addOption(breakAtFlag())
    .action(async (id: string, { log, ...flags }) => {
      const { replay } = await import('../../jobs/replay.js');
      const result = await replay({
        ...cli.job,
        ...flags,
        id,
        onLog: cli.logTo(log),
        onDebugger: cli.announceDebugger,
        onProgress: cli.progress.onTicks,
      });
      cli.finish(result, formatReplay, result.replay.result === 'pass');
    });
}
