import { usageError } from '../../errors.js';
import { matchName } from '../../game/nearest.js';
import type { SteerResult } from '../../jobs/live/watch.js';
import { count } from '../../views/format-value.js';
import type { CliContext } from '../context.js';

export function addWatch(cli: CliContext): void {
  cli.program
    .command('watch')
    .description('draw a live or finished run in the terminal')
    .argument(
      '[target]',
      'an id or a scenario (default: the latest run); next or off steers the open watcher',
    )
    .action(async (target?: string) => {
      const order = matchName(target ?? '', ['next', 'off']) as 'next' | 'off' | undefined;
      if (order) {
        const { steerWatcher } = await import('../../jobs/live/watch.js');
        const result = await steerWatcher({ ...cli.job, order });
        if (result.watchers > 0 || order === 'off') return cli.finish(result, formatSteer);
      }
      if (!process.stdin.isTTY || !process.stdout.isTTY) {
        throw usageError(
          `watch draws in a terminal, and this is not one. See runs in the Deck: ${cli.command('deck')}`,
        );
      }
      const { watch } = await import('../watch/watcher.js');
      const { id } = await watch(cli.job, order ?? target);
      cli.finish({ id }, (_, command) => `Watched ${id}. Its record: ${command('show', id)}`);
    });
}

function formatSteer({ order, watchers }: SteerResult): string {
  if (order === 'next') return 'The open watcher moves to the next live run, if there is another.';
  return watchers > 0 ? `Ended ${count(watchers, 'watcher')}.` : 'No watcher is open.';
}
