// Turns a stack from a page into one in the user's files. Source maps are read at the first fault.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { BUNDLES_FOLDER, type Build, MAP_FILE } from '../../formats/build.js';
import type { RealTimeUse } from '../../formats/real-time.js';
import type { Explanation, StackFrame } from '../../play/faults.js';
import type { RealTimeCall } from './page-link.js';
import { PAGE_URL } from './page-url.js';
import type { Site } from './site.js';

/** Give the adapter's script this `sourceURL` in the page, so that its frames can be told. */
export const ADAPTER_URL = `${PAGE_URL}.runback/game.js`;

/** Lines and columns count from 1, as in an error's stack. */
export interface PageFrame {
  name: string;
  url: string;
  line: number;
  column: number;
}

const STACK_LINE = /^\s*at (?:async )?(?:(.*?) \()?(https?:\/\/\S+):(\d+):(\d+)\)?$/;

const LIBRARY_SITE = /(^|\/)(node_modules|vendor)\/|\.min\.js:/;

export class PageExplainer {
  private readonly build: Build;
  private readonly site: Site;
  private readonly maps = new Map<string, TraceMap>();

  constructor(build: Build, site: Site) {
    this.build = build;
    this.site = site;
  }

  /** Takes anything that has Chromium's `stack`. Frames that are not the game's are left out. */
  explain(error: unknown): Explanation {
    const frames = String((error as Partial<Error> | undefined)?.stack ?? '')
      .split('\n')
      .flatMap((text) => {
        const [, name = '', url, line, column] = STACK_LINE.exec(text) ?? [];
        return (
          (url && this.frameOf({ name, url, line: Number(line), column: Number(column) })) || []
        );
      });
    return { frames };
  }

  /** Adds the calls that are new to `uses`. A call through a library is placed where the game made it. */
  addUses(uses: RealTimeUse[], calls: RealTimeCall[]): void {
    for (const call of calls) {
      const sites = this.explain(call).frames.map((frame) => frame.site);
      const site = sites.find((it) => !LIBRARY_SITE.test(it)) ?? sites[0];
      const { feature } = call;
      if (!uses.some((it) => it.feature === feature && it.site === site))
        uses.push({ feature, ...(site && { site }) });
    }
  }

  frameOf(frame: PageFrame): StackFrame | undefined {
    const { dir, files } = this.build;
    const named = (site?: string) => (site ? { name: steadyName(frame.name), site } : undefined);
    if (frame.url === ADAPTER_URL) return named(this.original(join(dir, MAP_FILE), '.', frame));
    const path = this.site.pathOf(frame.url);
    if (path === undefined) return undefined;
    const map = join(dir, files, `${path}.map`);
    return path.startsWith(`${BUNDLES_FOLDER}/`) && existsSync(map)
      ? named(this.original(map, BUNDLES_FOLDER, frame))
      : named(`${path}:${frame.line}:${frame.column}`);
  }

  /** Writes the site's URLs in a message as paths, since no user knows its host. */
  relativize(message: string): string {
    return message.replace(
      new RegExp(`${PAGE_URL.replaceAll('.', '\\.')}[^\\s'"():]*`, 'g'),
      (url) =>
        this.site.pathOf(url) ?? url.slice(PAGE_URL.length).replace(/^(\.sources\/)?(_\/)*/, ''),
    );
  }

  /** The map's sources are named from `folder`. */
  private original(file: string, folder: string, { line, column }: PageFrame): string | undefined {
    const map = this.maps.get(file) ?? new TraceMap(readFileSync(file, 'utf8'));
    this.maps.set(file, map);
    const found = originalPositionFor(map, {
      line: Math.max(1, line),
      column: Math.max(0, column - 1),
    });
    if (found.source === null) return undefined;
    const source = decodeURIComponent(found.source).replace(/\?script=\d+$/, '');
    if (/(^|\/)(<stdin>|(host|host-esm|generated|node-only):)/.test(source)) return undefined;
    const path = posix.join(folder, source).replace(/^.*node_modules\//, 'node_modules/');
    return `${path}:${found.line}:${found.column + 1}`;
  }
}

/** What V8 puts before a function's last dot depends on how it was compiled, and so on earlier runs. */
function steadyName(given: string): string {
  const name = given.replace(/ \[as .*/, '');
  // esbuild names a module's wrapper after its path.
  return /[/<]/.test(name) ? '' : name.replace(/\S*\./, '');
}
