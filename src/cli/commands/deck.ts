import { once } from 'node:events';
import { RULES } from '../../jobs/option-rules.js';
import { bold, dim, lines } from '../../render/text.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

export function addDeck(cli: CliContext): void {
  cli.program
    .command('deck')
    .description('serve the browser dashboard')
    .option('--port <n>', 'the port; 0 picks a free one (default: 4747)', parserOf(RULES.port))
    .option(
      '--host <address>',
      'what to listen on (default: 127.0.0.1, this machine only)',
      parserOf(RULES.host),
    )
    .action(async (flags) => {
      const { deck } = await import('../../deck/server.js');
      const { close, ...address } = await deck({ ...cli.job, ...flags });
      if (!/^(127\.|::1$|localhost$)/.test(address.host)) {
        cli.note(
          `warning: other machines can reach ${address.host}, unencrypted. Whoever sees the address can run your game.`,
        );
      }
      cli.finish(address, ({ url }) =>
        lines(`The Deck is at ${bold(url)}`, dim('Ctrl-C closes it.')),
      );
      if (!cli.interrupted) await once(cli.job.signal as AbortSignal, 'abort');
      await close();
    });
}
