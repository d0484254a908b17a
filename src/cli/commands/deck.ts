import { once } from 'node:events';
import type { Command } from 'commander';
import { RULES } from '../../jobs/option-rules.js';
import { bold, dim, lines } from '../../render/text.js';
import { parserOf } from '../flags.js';
import type { Session } from '../session.js';

export function addDeck(program: Command, session: Session): void {
  program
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
      const { close, ...address } = await deck({ ...session.job, ...flags });
      if (!/^(127\.|::1$|localhost$)/.test(address.host)) {
        session.note(
          `warning: other machines can reach ${address.host}, unencrypted. Whoever sees the address can run your game.`,
        );
      }
      session.finish(address, ({ url }) =>
        lines(`The Deck is at ${bold(url)}`, dim('Ctrl-C closes it.')),
      );
      if (!session.interrupted) await once(session.job.signal as AbortSignal, 'abort');
      await close();
    });
}
