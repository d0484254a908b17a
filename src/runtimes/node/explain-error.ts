// Turns a stack in the bundle into one in the user's source. The map is read at the first fault.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { type Build, MAP_FILE, SCRIPT_FILE } from '../../formats/build.js';
import type { Explanation, StackFrame } from '../../play/faults.js';
import { isObject } from '../../state/json.js';
import type { GameFiles } from './game-files.js';

// An emergency's handler cannot wait for an import().
const mapping = (): typeof import('@jridgewell/trace-mapping') =>
  createRequire(import.meta.url)('@jridgewell/trace-mapping');

export const BROWSER_GLOBAL =
  /^(window|document|self|navigator|location|localStorage|Image|Audio|requestAnimationFrame) is not defined/;

const OWN_SITE = '<runback>';

export class Explainer {
  private readonly build: Build;
  private readonly files: GameFiles;
  private map: TraceMap | undefined;

  constructor(build: Build, files: GameFiles) {
    this.build = build;
    this.files = files;
  }

  explain(error: unknown): Explanation {
    if (!isObject(error)) return { frames: [] };
    const frames = String(error.stack ?? '')
      .split('\n')
      .flatMap((line) => this.frameOf(line) ?? this.unbundledFrameOf(line) ?? []);
    return { frames, advice: this.adviceFor(error) };
  }

  private frameOf(line: string): StackFrame | undefined {
    const [before, after] = line.split(join(this.build.dir, SCRIPT_FILE));
    const position = /^:(\d+):(\d+)\)?$/.exec(after ?? '');
    if (!position) return undefined;
    const site = this.siteAt(Number(position[1]), Number(position[2]));
    if (!site) return undefined;
    const name = (before as string).replace(/^\s*at (async )?(Object\.)?| \[as .*|\s*\($/g, '');
    return {
      // esbuild names a CommonJS module's wrapper after its path.
      name: /[/<]/.test(name) ? '' : name,
      site,
    };
  }

  /** Rewrites the stacks within a text, such as a logged error, to name source lines and none of this machine's folders. */
  relativizeStacks(text: string): string {
    if (!/:\d+:\d+/.test(text)) return text;
    const script = join(this.build.dir, SCRIPT_FILE);
    return text
      .replaceAll(script, '<build>')
      .replace(/<build>:(\d+):(\d+)/g, (_, line, column) => this.siteAt(+line, +column) ?? OWN_SITE)
      .replaceAll(dirname(import.meta.url), OWN_SITE)
      .replaceAll(import.meta.dirname, OWN_SITE)
      .replace(/<runback>[\\/][\w.-]+:\d+:\d+/g, OWN_SITE)
      .replace(
        /\n +at (?:[^(\n]*\((?:<runback>|node:[^)\n]*)\)|(?:async )?(?:<runback>|node:\S*))/g,
        '',
      )
      .replace(/( {4}at (?:[^(\n]*\()?)[^()\n]*node_modules[\\/]/g, '$1node_modules/');
  }

  private siteAt(line: number, column: number): string | undefined {
    const { TraceMap, originalPositionFor } = mapping();
    this.map ??= new TraceMap(readFileSync(join(this.build.dir, MAP_FILE), 'utf8'));
    const found = originalPositionFor(this.map, { line, column: column - 1 });
    if (found.source === null || /^(<stdin>|host(-esm)?:)/.test(found.source)) return undefined;
    const file = decodeURI(found.source).replace(/^.*node_modules\//, 'node_modules/');
    return `${file}:${found.line}:${found.column + 1}`;
  }

  /** A frame of a `node:vm` script or of an external package names its own file. */
  private unbundledFrameOf(line: string): StackFrame | undefined {
    const [, name = '', site] =
      /^ {4}at (?:async )?(?:([^(]*) \()?([^()]+:\d+:\d+)\)?$/.exec(line) ?? [];
    const ours = [
      import.meta.dirname,
      dirname(import.meta.url),
      join(this.build.dir, SCRIPT_FILE),
      'node:',
      '<anonymous>',
    ];
    if (!site || ours.some((start) => site.startsWith(start))) return undefined;
    const file = this.files
      .relativize(site)
      .replaceAll(sep, '/')
      .replace(/^.*node_modules\//, 'node_modules/');
    return { name: name.replace(/^Object\.| \[as .*/g, ''), site: file };
  }

  private adviceFor({ code, path, message }: Record<string, unknown>): string | undefined {
    const missing = code === 'ENOENT' && typeof path === 'string' && this.files.projectPath(path);
    if (missing) {
      const asset = JSON.stringify(missing);
      return `A build sees only the files that travel with it. Add assets: [${asset}] to runback.config.ts.`;
    }
    if (code === 'MODULE_NOT_FOUND' || /^Module not found in bundle/.test(String(message))) {
      return (
        'A computed require() or import() cannot be bundled. Write its path as a literal, or as ' +
        '"./folder/" + name + ".js". For a package, list it in `bundle.external` in runback.config.ts.'
      );
    }
    if (BROWSER_GLOBAL.test(String(message))) {
      return (
        'There is no browser here. To play the game as a page, use --game index.html, or definePage. ' +
        'To stay in Node, import only the simulation, or swap the package that draws ' +
        'with `bundle.alias`, or a file with `bundle.plugins`, in runback.config.ts.'
      );
    }
    return undefined;
  }
}
