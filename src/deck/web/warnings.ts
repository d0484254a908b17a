// A page shows the warnings of every request that it has made, until it is left.
import { useLayoutEffect, useState } from 'preact/hooks';

const pageNow = () => location.hash.split('?')[0];

let show = (_messages: string[]) => {};

/** An event stream has sent its headers before its job can warn. */
export const showWarning = (message: string) => show([message]);

/** Call it as a request starts, so that a late reply does not warn on the next page. */
export function warningsListener(): (response: Response) => void {
  const page = pageNow();
  return ({ headers }) => {
    const messages = new URLSearchParams(headers.get('Runback-Warnings') ?? '').getAll('message');
    if (messages.length > 0 && page === pageNow()) show(messages);
  };
}

export function usePageWarnings(): string[] {
  const [messages, setMessages] = useState<string[]>([]);
  useLayoutEffect(() => {
    show = (more) => setMessages((known) => [...new Set([...known, ...more])]);
  }, []);
  return messages;
}
