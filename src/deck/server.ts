import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { getMimeType } from 'hono/utils/mime';
import { Interrupted, messageOf, RunbackError, usageError, type Warning } from '../errors.js';
import { PACKAGE_DIR } from '../paths.js';
import { openProject } from '../project/project.js';
import type { JobOptions } from '../schedule/job.js';
import { sendWarnings, warnPage } from './page-warnings.js';
import { sendError } from './request.js';
import type { RouteContext } from './routes/context.js';
import { ROUTES } from './routes/index.js';
import { checkSource, strictHeaders, TokenAuth } from './security.js';

export interface DeckOptions extends JobOptions {
  /** The default is loopback. */
  host?: string;
  /** The default is 4747, and 0 picks a free port. */
  port?: number;
}

export interface Deck {
  /** The address carries the token, so it must be kept private. */
  url: string;
  host: string;
  port: number;
  /** Stops the server, and whatever it has launched. */
  close(): Promise<void>;
}

const DEFAULT_PORT = 4747;
const WEB_DIR = join(PACKAGE_DIR, 'dist/deck');

/** Serves the dashboard until it is closed, or `signal` aborts. */
export async function deck(options: DeckOptions = {}): Promise<Deck> {
  const { host = '127.0.0.1', port = DEFAULT_PORT, game, results, cwd } = options;
  // A bad config or a missing game should fail here, and not on every page.
  (await openProject(options)).findGame();
  const closing = new AbortController();
  const pending = new Set<Promise<unknown>>();
  const onWarning = (warning: Warning) => {
    options.onWarning?.(warning);
    // A bug's stack is for the terminal.
    if (warning.code !== 'bug') warnPage(warning);
  };
  const routeContext: RouteContext = {
    job: { game, results, cwd, onWarning, signal: closing.signal },
    waitUntil(work) {
      const settled = work.catch(() => {}).finally(() => pending.delete(settled));
      pending.add(settled);
    },
  };
  const token = randomBytes(24).toString('base64url');
  const app = createApp(routeContext, host, new TokenAuth(token));
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  await listen(server, host, port);

  const close = async () => {
    closing.abort();
    server.close();
    // Event streams never end by themselves.
    server.closeAllConnections();
    await Promise.all(pending);
  };
  options.signal?.addEventListener('abort', () => void close());
  const bound = (server.address() as AddressInfo).port;
  const reachable =
    host === '0.0.0.0' || host === '::' ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  return { url: `http://${reachable}:${bound}/?token=${token}`, host, port: bound, close };
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw usageError(
      (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
        ? `Port ${port} is taken, perhaps by another Deck. Choose one with --port N, or let --port 0 find one.`
        : `The Deck cannot listen on ${host}, port ${port} (${messageOf(error)}). Check --host and --port.`,
    );
  }
}

function createApp(routeContext: RouteContext, host: string, auth: TokenAuth): Hono {
  const app = new Hono().use(strictHeaders, checkSource(host), async (context, next) => {
    context.header('Cache-Control', 'no-store');
    await next();
  });
  app.use('/api/*', auth.require, sendWarnings);
  for (const routes of ROUTES) app.route('/api', routes(routeContext));
  app.get('/', auth.signIn);
  // Each file has its own route, so that no request's path ever reaches the disk.
  for (const name of readdirSync(WEB_DIR)) {
    const bytes = new Uint8Array(readFileSync(join(WEB_DIR, name)));
    const headers = { 'Content-Type': getMimeType(name) ?? 'application/octet-stream' };
    app.get(name === 'index.html' ? '/' : `/${name}`, (context) =>
      context.body(bytes, 200, headers),
    );
  }
  app.notFound((context) => sendError(context, 404, 'The Deck has nothing at this address.'));
  app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (error instanceof RunbackError) {
      const status = error.kind === 'usage' ? 400 : error.permanent ? 410 : 422;
      return sendError(context, status, error.message, error.kind, error.form);
    }
    if (error instanceof Interrupted)
      return sendError(context, 503, 'It was stopped.', 'interrupted');
    routeContext.job.onWarning?.({
      code: 'bug',
      message: `This is a bug in Runback. Please report it.\n${error.stack}`,
    });
    return sendError(
      context,
      500,
      "This is a bug in Runback. The Deck's terminal has the details.",
      'bug',
    );
  });
  return app;
}
