// Answers every request of a page from its build, and notes those that lead elsewhere.

import type { Build } from '../../../formats/build.js';
import type { Lookups } from '../../node/game-files.js';
import { PAGE_URL } from '../page-url.js';
import { Site } from '../site.js';
import { orderLoading } from './order-loading.js';

const MAX_NOTED = 20;
const MAX_URL = 300;
/** Answers are kept, as base64, until they hold this many characters. */
const MAX_KEPT_CHARS = 1 << 26;

const HEADERS = Object.entries({
  'Access-Control-Allow-Origin': '*',
  // An isolated page has a clock that is fine enough to time a tick.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
  'Cross-Origin-Resource-Policy': 'cross-origin',
}).map(([name, value]) => ({ name, value }));

/** A kept script is not sent and parsed again for each run. A kept image would load at once, unlike a new one. */
const cachingOf = (resourceType?: string) => ({
  name: 'Cache-Control',
  value: resourceType === 'Script' ? 'max-age=31536000, immutable' : 'no-store',
});

interface PausedRequest {
  requestId: string;
  resourceType: string;
  request: { url: string };
}

export class Requests {
  readonly pageUrl: string;
  /** The two lists are sorted, since the order of requests depends on the machine. */
  blocked: string[] = [];
  failedScripts: string[] = [];
  /** The build lacks these paths, which the project may have. Each is listed once for all runs. */
  readonly lookups: Lookups = [];
  private readonly lookedUp = new Set<string>();
  private readonly site: Site;
  private readonly kept = new Map<string, object>();
  private keptChars = 0;

  constructor(build: Build) {
    this.site = new Site(build);
    this.pageUrl = this.site.pageUrl;
  }

  beginRun(): void {
    [this.blocked, this.failedScripts] = [[], []];
  }

  noteBlocked(url: string): void {
    this.blocked = withUrl(this.blocked, url);
  }

  /** Gives the DevTools command that answers the request. */
  answer({ requestId, resourceType, request: { url } }: PausedRequest): [string, object] {
    const response = this.responseTo(url, resourceType);
    if (response) return ['Fetch.fulfillRequest', { requestId, ...response }];
    if (resourceType === 'Script') this.failedScripts = withUrl(this.failedScripts, url);
    if (resourceType !== 'Other') this.noteLookups(url);
    if (url.startsWith(PAGE_URL))
      return [
        'Fetch.fulfillRequest',
        { requestId, responseCode: 404, responseHeaders: [...HEADERS, cachingOf()], body: '' },
      ];
    // The browser asks for icons by itself, at no fixed time.
    if (resourceType !== 'Other') this.noteBlocked(url);
    return ['Fetch.failRequest', { requestId, errorReason: 'InternetDisconnected' }];
  }

  private noteLookups(url: string): void {
    for (const lookup of this.site.lookupsFor(url)) {
      if (this.lookedUp.has(lookup.path)) continue;
      this.lookedUp.add(lookup.path);
      this.lookups.push(lookup);
    }
  }

  private responseTo(url: string, resourceType: string): object | undefined {
    const key = `${resourceType} ${this.site.pathOf(url)}`;
    const file = this.kept.has(key) ? undefined : this.site.find(url);
    if (!file) return this.kept.get(key);
    const bytes = orderLoading(file, resourceType);
    const response = {
      responseCode: 200,
      responseHeaders: [
        ...HEADERS,
        cachingOf(resourceType),
        { name: 'Content-Type', value: file.type },
        { name: 'Content-Length', value: String(bytes.length) },
      ],
      body: bytes.toString('base64'),
    };
    this.keptChars += response.body.length;
    if (this.keptChars < MAX_KEPT_CHARS) this.kept.set(key, response);
    return response;
  }
}

/** A query is left out, since it often differs from one request to the next. */
function withUrl(urls: string[], url: string): string[] {
  const short = url.replace(/[?#].*/s, '').slice(0, MAX_URL);
  return urls.includes(short) ? urls : [...urls, short].sort().slice(0, MAX_NOTED);
}
