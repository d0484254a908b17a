// This file connects to Redis, and keeps its password out of every message.
import type { Redis } from 'ioredis';
import { fileError, messageOf, usageError } from '../../errors.js';

const CONNECT_MS = 3000;
const RECONNECT_MS = 250;

export interface Connection {
  bullmq: typeof import('bullmq');
  redis: Redis;
  /** The address has no credentials. */
  address: string;
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (
    url &&
    /^rediss?:$/.test(url.protocol) &&
    url.hostname !== '' &&
    !url.hash &&
    !/%(?![\da-f]{2})/i.test(text) &&
    /^(\/\d*)?$/.test(url.pathname)
  )
    return url;
  // What was typed may hold a password, so it is not repeated.
  throw usageError(
    '--queue takes redis://[user:password@]host[:port][/db], or rediss:// for TLS. In a password, write characters such as / # ? @ % as %2F %23 %3F %40 %25.',
  );
}

async function loadPeers() {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(String((error as NodeJS.ErrnoException).code))) throw error;
    throw fileError(
      'A queue needs two packages that Runback does not install by itself: npm install --save-dev bullmq ioredis',
    );
  }
}

/** Fails at once if Redis is not there. Once it has been reached, it is waited for. */
export async function connect(text: string): Promise<Connection> {
  const url = parseUrl(text);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  const [bullmq, { Redis }] = await loadPeers();
  let reached = false;
  let failure: unknown;
  const redis = new Redis(text, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (reached ? RECONNECT_MS : null),
  });
  redis.on('error', (error) => {
    failure ??= error;
  });
  // Something may accept the connection and then say nothing.
  const deadline = setTimeout(() => {
    failure ??= new Error(`no answer in ${CONNECT_MS / 1000} s`);
    redis.disconnect();
  }, CONNECT_MS);
  try {
    await redis.connect();
    // A database that Redis lacks is only an event, after which the client would use database 0.
    if (failure) throw failure;
  } catch (error) {
    redis.disconnect();
    throw fileError(
      `Redis at ${address} cannot be used (${messageOf(failure ?? error)}). Check that it runs, and the address, password and TLS in --queue.`,
    );
  } finally {
    clearTimeout(deadline);
  }
  reached = true;
  return { bullmq, redis, address };
}

/** A command that blocks needs a connection of its own. */
export function duplicate(redis: Redis): Redis {
  return redis.duplicate({ lazyConnect: false }).on('error', () => {});
}
