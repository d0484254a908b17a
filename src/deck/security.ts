// The Deck runs the user's code, so only whoever holds the printed address may use it.
import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { secureHeaders } from 'hono/secure-headers';
import { sendError } from './request.js';

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With no referrer at all, a browser sends our own requests with the origin "null".
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
});

/**
 * Refuses DNS rebinding and cross-site requests. An IP address cannot be rebound, so any is
 * accepted as the host.
 */
export function checkSource(boundHost: string): MiddlewareHandler {
  return async (context, next) => {
    const host = context.req.header('host') ?? '';
    const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : '';
    const isOurs = ['localhost', boundHost.toLowerCase()].includes(name);
    if (!isOurs && !isIP(name.replace(/^\[|\]$/g, ''))) {
      const message = 'The Deck does not answer to this host name. Use the printed address.';
      return sendError(context, 403, message);
    }
    const origin = context.req.header('origin');
    if (origin !== undefined && origin !== `http://${host}`) {
      return sendError(context, 403, 'The Deck takes no requests from other pages.');
    }
    return next();
  };
}

export class TokenAuth {
  private readonly token: string;

  constructor(token: string) {
    this.token = token;
  }

  /** Trades the token in the address for a cookie, and takes it out of the address bar. */
  readonly signIn: MiddlewareHandler = async (context, next) => {
    const given = context.req.query('token');
    if (given === undefined) return next();
    if (this.matches(given))
      setCookie(context, cookieName(context), given, { httpOnly: true, sameSite: 'Strict' });
    return context.redirect('/');
  };

  readonly require: MiddlewareHandler = async (context, next) =>
    this.matches(getCookie(context, cookieName(context)) ?? '')
      ? next()
      : sendError(
          context,
          401,
          'Open the address that `runback deck` printed, with its token. Each start prints a new one.',
        );

  private matches(given: string): boolean {
    const digest = (text: string) => createHash('sha256').update(text).digest();
    return timingSafeEqual(digest(given), digest(this.token));
  }
}

/** Cookies ignore ports, and two Decks must not sign each other out. */
function cookieName(context: Context): string {
  return `runback-${new URL(context.req.url).port}`;
}
