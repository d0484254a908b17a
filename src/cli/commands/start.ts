import { formatRun } from '../../render/run-text.js';
import type { CliContext } from '../context.js';
import { detached } from '../detach.js';
import { addLiveFlags, breakAtFlag, inspectFlag, keepFlag, logFlag } from '../flags.js';

export function addStart(cli: CliContext): void {
  addLiveFlags(cli.program.command('start'))
    .description('play one run')
    .argument('[words...]', 'a scenario, seed=N, options (level=20, heroic) and limits')
    .addOption(keepFlag('all'))
    .addOption(logFlag())
    .addOption(inspectFlag().conflicts('detach'))
    .addOption(breakAtFlag().conflicts('detach'))
    .action(async (words: string[], { log, ...flags }) => {
      if (await detached(cli, { ...flags, log }, ['stop'])) return;
      const { start } = await import('../../jobs/start.js');
      const run = await start({
        ...cli.job,
        ...flags,
        words,
        onLog: cli.logTo(log),
        onDebugger: cli.announceDebugger,
        onSeed: (seed) => cli.note(`Rolled seed=${seed}`),
      });
      const { lastFrameOf } = await import('../../jobs/history/screenshots.js');
      const frame = await lastFrameOf(cli.job, run);
      cli.finish(
        { ...run, screenshot: frame?.file },
        (found, command) => formatRun(found, command, frame),
        run.verdict === 'success',
      );
    });
}
