// This file connects to Redis, and keeps its password out of every message.
import { createRequire } from 'node:module';
import type { Cluster, Redis } from 'ioredis';
import { fileError, messageOf, usageError } from '../../errors.js';
import { ErrorReplies } from './error-replies.js';
import { KEYS } from './protocol.js';

const CONNECT_MS = 3000;
const RECONNECT_MS = 250;
/** The manifest accepts any version, so that Runback installs beside a project's own. These work. */
const OLDEST_MAJORS = { bullmq: 6, ioredis: 5 };

export type RedisClient = Redis | Cluster;

export interface Connection {
  bullmq: typeof import('bullmq');
  redis: RedisClient;
  errors: ErrorReplies;
  /** A command that blocks, or that carries a build, would hold up all others on its connection. */
  another(): RedisClient;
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

function versionOf(name: string): string | undefined {
  try {
    return createRequire(import.meta.url)(`${name}/package.json`).version;
  } catch {
    return undefined;
  }
}

function loadPeers() {
  const problems = Object.entries(OLDEST_MAJORS).flatMap(([name, oldest]) => {
    const version = versionOf(name);
    if (version && Number.parseInt(version, 10) >= oldest) return [];
    return { name, text: `${name} ${oldest} or later (the project has ${version ?? 'none'})` };
  });
  if (problems.length === 0) return Promise.all([import('bullmq'), import('ioredis')]);
  throw fileError(
    `A queue needs ${problems.map(({ text }) => text).join(' and ')}, which Runback does not install by itself: ` +
      `npm install --save-dev ${problems.map(({ name }) => `${name}@latest`).join(' ')}`,
  );
}

/** Fails at once if Redis is not there. Once it has been reached, it is waited for. */
export async function connect(text: string): Promise<Connection> {
  const url = parseUrl(text);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  const [bullmq, { Redis, Cluster }] = await loadPeers();
  const errors = new ErrorReplies(address);
  let reached = false;
  const retry = () => (reached ? RECONNECT_MS : null);
  const node = new Redis(text, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: retry,
  });
  const clusterOf = ({ host, port, username, password, tls }: Redis['options']) =>
    new Cluster([{ host, port }], {
      lazyConnect: true,
      clusterRetryStrategy: retry,
      slotsRefreshTimeout: CONNECT_MS,
      // A certificate names the host, so the host must not be replaced by its IP address.
      dnsLookup: (name, done) => done(null, name),
      redisOptions: { username, password, tls, maxRetriesPerRequest: null },
    });

  const isCluster = await reach(node, address, () => hasOtherNodes(node));
  const redis = isCluster ? clusterOf(node.options) : node;
  if (isCluster) {
    node.disconnect();
    await reach(redis, address, () => redisTime(redis));
  }
  reached = true;
  redis.on('error', errors.note);
  const another = () => {
    const client: RedisClient = isCluster ? clusterOf(node.options) : node.duplicate();
    client.on('error', errors.note);
    return client;
  };
  return { bullmq, redis, errors, another, address };
}

/** A cluster's only node may not know its own address, and serves as a plain Redis does. */
async function hasOtherNodes(node: Redis): Promise<boolean> {
  if (!(await node.info('cluster')).includes('cluster_enabled:1')) return false;
  return !/^cluster_known_nodes:1\s/m.test(await node.cluster('INFO'));
}

/** Connects, and gives the answer to a first command. */
async function reach<T>(redis: RedisClient, address: string, ask: () => Promise<T>): Promise<T> {
  let failure: unknown;
  redis.on('error', (error: unknown) => {
    failure ??= error;
  });
  let deadline: NodeJS.Timeout | undefined;
  // Something may accept the connection and then say nothing.
  const silence = new Promise<never>((_, reject) => {
    deadline = setTimeout(reject, CONNECT_MS, new Error(`no answer in ${CONNECT_MS / 1000} s`));
  });
  try {
    const answer = await Promise.race([redis.connect().then(ask), silence]);
    // A database that Redis lacks is only an event, after which the client would use database 0.
    if (failure) throw failure;
    return answer;
  } catch (error) {
    redis.disconnect();
    throw fileError(
      `Redis at ${address} cannot be used (${messageOf(failure ?? error)}). Check that it runs, and the address, password and TLS in --queue.`,
    );
  } finally {
    clearTimeout(deadline);
  }
}

/** Gives seconds. In a cluster, the key picks the node that holds the queue, so all read one clock. */
export async function redisTime(redis: RedisClient): Promise<number> {
  return Number(await redis.eval("return redis.call('TIME')[1]", 1, KEYS.servers));
}
