// Every command to Redis is sent again if it fails, so an error that stays would be a wait with no end.
import { fileError, messageOf } from '../../errors.js';

const MIN_REPLIES = 3;
const PATIENCE_MS = 2000;
/** Redis gives these replies during a restart or a failover, which may take this long. */
const PASSING = { kinds: /^(LOADING|CLUSTERDOWN|MASTERDOWN|TRYAGAIN|READONLY|BUSY)$/, ms: 30_000 };
/** A reply that comes after this long a pause counts as a first one. */
const FORGET_MS = 10_000;

export class ErrorReplies {
  /** Rejects once Redis keeps giving one kind of error. */
  readonly repeated: Promise<never>;
  private readonly address: string;
  private readonly seen = new Map<string, { firstMs: number; lastMs: number; count: number }>();
  private reject!: (error: Error) => void;

  constructor(address: string) {
    this.address = address;
    this.repeated = new Promise((_, reject) => {
      this.reject = reject;
    });
    this.repeated.catch(() => {});
  }

  /** An error that is no reply, such as a lost connection, is waited out elsewhere. */
  readonly note = (error: unknown): void => {
    // A cluster's client quotes the last reply when it gives a command up.
    const kind = /\bReplyError: (\w+)/.exec(String(error))?.[1];
    if (!kind) return;
    const now = performance.now();
    const last = this.seen.get(kind);
    const { firstMs = now, count = 0 } = last && now - last.lastMs < FORGET_MS ? last : {};
    this.seen.set(kind, { firstMs, lastMs: now, count: count + 1 });
    const patienceMs = PASSING.kinds.test(kind) ? PASSING.ms : PATIENCE_MS;
    if (count + 1 < MIN_REPLIES || now - firstMs < patienceMs) return;
    this.reject(
      fileError(
        `Redis at ${this.address} keeps answering with an error (${messageOf(error)}). Mend that in Redis, or give --queue another one.`,
      ),
    );
  };
}
