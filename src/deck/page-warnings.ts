// What a command would print as a warning goes to the page whose request ran the job.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { MiddlewareHandler } from 'hono';
import type { Warning } from '../errors.js';

/** Node's own client refuses a reply with over 16 KB of headers. */
const MAX_HEADER_CHARS = 12_000;

const ofRequest = new AsyncLocalStorage<Set<string>>();

export function warnPage({ message }: Warning): void {
  ofRequest.getStore()?.add(message);
}

/** The warnings go in a header, since an error or a list has no place for them in its body. */
export const sendWarnings: MiddlewareHandler = async (context, next) => {
  const messages = new Set<string>();
  await ofRequest.run(messages, next);
  if (messages.size === 0) return;
  // A page already shows the warnings that its result holds.
  const isJson = context.res.headers.get('Content-Type')?.includes('json');
  const body = isJson ? await context.res.clone().text() : '';
  const missing = [...messages].filter((message) => !body.includes(JSON.stringify(message)));
  const header = new URLSearchParams();
  for (const [index, message] of missing.entries()) {
    const added = new URLSearchParams({ message });
    if (`${header}&${added}`.length > MAX_HEADER_CHARS) {
      header.append('message', `The Deck's terminal has ${missing.length - index} more.`);
      break;
    }
    header.append('message', message);
  }
  if (header.size > 0) context.header('Runback-Warnings', `${header}`);
};
