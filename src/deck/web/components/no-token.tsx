import { useEffect, useState } from 'preact/hooks';
import { checkToken, tokenListeners } from '../api.js';
import { Message } from './notices.js';

const RETRY_MS = 1500;

/** Gives the Deck's reason while it refuses this browser. Its address may be opened in another tab. */
export function useTokenRefusal(): string | undefined {
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => {
    tokenListeners.add(setRefusal);
    void checkToken();
    return () => tokenListeners.delete(setRefusal);
  }, []);
  useEffect(() => {
    if (refusal === undefined) return;
    const timer = setInterval(async () => (await checkToken()) && setRefusal(undefined), RETRY_MS);
    return () => clearInterval(timer);
  }, [refusal]);
  return refusal;
}

export function NoToken({ refusal }: { refusal: string }) {
  return (
    <div class="placeholder empty" role="alert">
      <h2>This browser has no token for this Deck</h2>
      <p>
        <Message text={refusal} />
      </p>
    </div>
  );
}
