import { useEffect, useState } from 'preact/hooks';

import { RunbackError } from '../../errors.js';
import { warningsListener } from './warnings.js';

export type Query = Record<string, string | number | boolean | null | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text === '' ? path : `${path}?${text}`;
}

/** The Deck would refuse the same request again. */
class Refusal extends RunbackError {}

/** Only an error that may pass is worth a "Try again". */
export const mayPass = (error: unknown) => !(error instanceof Refusal);

/** Each listener gets the Deck's reason when it refuses this browser's token. */
export const tokenListeners = new Set<(refusal: string) => void>();

/** Calls a route under /api. What it throws has a message for the user. */
export async function call<T>(path: string, init?: RequestInit): Promise<T> {
  const noteWarnings = warningsListener();
  const response = await fetch(`/api${path}`, init).catch((error) => {
    if (init?.signal?.aborted) throw error;
    throw new Error(
      'The Deck does not answer. Start `runback deck` again, and open its new address.',
    );
  });
  noteWarnings(response);
  const body = await response.json();
  if (response.ok) return body;
  if (response.status === 401) for (const tell of tokenListeners) tell(body.error.message);
  // A 422 names a file that the user can mend, such as a broken config.
  const isRefusal = response.status < 500 && response.status !== 422;
  const { kind, message, form } = body.error;
  throw new (isRefusal ? Refusal : RunbackError)(kind, message, form);
}

/** Says whether the Deck answers and takes the token. */
export function checkToken(): Promise<boolean> {
  return call('/shell').then(
    () => true,
    () => false,
  );
}

export function post<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
  const headers = { 'Content-Type': 'application/json' };
  return call(path, { method: 'POST', headers, body: JSON.stringify(body), signal });
}

export interface Loaded<T> {
  /** The last answer stays while the same path loads again. */
  data: T | undefined;
  error: string | undefined;
  reload(): void;
  /** It is set only after an error that may pass. */
  retry?(): void;
}

/** Loads a route whenever its path changes. An undefined path loads nothing. */
export function useApi<T>(path: string | undefined): Loaded<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (path === undefined) return;
    const request = new AbortController();
    call<T>(path, { signal: request.signal }).then(
      (data) => setState({ path, data }),
      (error) => request.signal.aborted || setState({ path, error }),
    );
    return () => request.abort();
  }, [path, round]);
  const { data, error } = state.path === path ? state : { data: undefined, error: undefined };
  const reload = () => setRound((count) => count + 1);
  return {
    data,
    error: error?.message,
    reload,
    retry: error && mayPass(error) ? reload : undefined,
  };
}
