// Turns a stack in the bundle into one in the user's source. The map is read at the first fault.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { type Build, MAP_FILE, SCRIPT_FILE } from '../../build/build.js';
import { relativePath } from '../../build/paths.js';
import type { Explanation, Frame } from '../../play/faults.js';
import { isObject } from '../../state/json.js';

// A rescue cannot wait for an import().
const mapping = (): typeof import('@jridgewell/trace-mapping') =>
  createRequire(import.meta.url)('@jridgewell/trace-mapping');

export class Explainer {
  private readonly build: Build;
  private map: TraceMap | undefined;

  constructor(build: Build) {
    this.build = build;
  }

  explain(error: unknown): Explanation {
    if (!isObject(error)) return { frames: [] };
    const frames = String(error.stack ?? '')
      .split('\n')
      .flatMap((line) => this.frameOf(line) ?? []);
    return { frames, advice: this.adviceFor(error) };
  }

  /** A record must not depend on where its build lies. */
  relativize(text: string): string {
    return text.replaceAll(`${join(this.build.dir, this.build.files)}/`, '');
  }

  private frameOf(line: string): Frame | undefined {
    const [before, after] = line.split(join(this.build.dir, SCRIPT_FILE));
    const position = /^:(\d+):(\d+)\)?$/.exec(after ?? '');
    if (!position) return undefined;
    const { TraceMap, originalPositionFor } = mapping();
    this.map ??= new TraceMap(readFileSync(join(this.build.dir, MAP_FILE), 'utf8'));
    const found = originalPositionFor(this.map, {
      line: Number(position[1]),
      column: Number(position[2]) - 1,
    });
    if (found.source === null || /^(<stdin>|host(-esm)?:)/.test(found.source)) return undefined;
    const file = decodeURI(found.source).replace(/^.*node_modules\//, 'node_modules/');
    const name = (before as string).replace(/^\s*at (async )?(Object\.)?| \[as .*|\s*\($/g, '');
    return {
      // esbuild names a CommonJS module's wrapper after its path.
      name: /[/<]/.test(name) ? '' : name,
      site: `${file}:${found.line}:${found.column + 1}`,
    };
  }

  private adviceFor({ code, path, message }: Record<string, unknown>): string | undefined {
    const files = join(this.build.dir, this.build.files);
    if (code === 'ENOENT' && typeof path === 'string' && resolve(path).startsWith(this.build.dir)) {
      const asset = JSON.stringify(relativePath(files, resolve(path)));
      return `A build sees only the files that travel with it. Add assets: [${asset}] to runback.config.ts.`;
    }
    if (code === 'MODULE_NOT_FOUND' || /^Module not found in bundle/.test(String(message))) {
      return (
        'A computed require() or import() cannot be bundled. Write its path as a literal, or as ' +
        '"./folder/" + name + ".js". For a package, list it in `bundle.external` in runback.config.ts.'
      );
    }
    if (
      /^(window|document|self|navigator|localStorage|requestAnimationFrame|Image|Audio) is not defined/.test(
        String(message),
      )
    ) {
      return (
        'There is no browser here. Import only the simulation, or swap the package that draws ' +
        'with `bundle.alias`, or a file with `bundle.plugins`, in runback.config.ts.'
      );
    }
    return undefined;
  }
}
