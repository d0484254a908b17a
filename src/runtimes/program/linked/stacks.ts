// Turns a linked program's stack into one in the user's files.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Build, ProgramLayout } from '../../../formats/build.js';
import { isInside, relativePath } from '../../../paths.js';
import type { StackFrame } from '../../../play/faults.js';
import type { LinkedFrame } from './messages.js';

const CLIENT_FILE = /(^|\/)runback\.(py|hpp)$/;
const STACK_LINE = /^ {4}at (.*) \((.+)\)$/;
const LOOKUP_MS = 20_000;

export class Stacks {
  private readonly build: Build;
  private readonly rootOf: () => string;
  private readonly env: NodeJS.ProcessEnv;
  /** An address maps to its frames, of which inlining makes several. */
  private readonly addresses = new Map<string, StackFrame[]>();

  /** `rootOf` gives the latest process's copy of the project's folder. */
  constructor(build: Build, rootOf: () => string, env: NodeJS.ProcessEnv) {
    this.build = build;
    this.rootOf = rootOf;
    this.env = env;
  }

  /** Frames of the client and of the system are left out. */
  textOf(stack: LinkedFrame[] | undefined): string {
    const natives = (stack ?? []).flatMap((frame) => ('file' in frame ? [] : frame));
    for (const module of new Set(natives.map((it) => it.module))) {
      const addresses = natives.filter((it) => it.module === module).map((it) => it.address);
      this.lookUp(module, addresses);
    }
    return (stack ?? [])
      .flatMap((frame) =>
        'file' in frame
          ? this.frameOf(frame)
          : (this.addresses.get(this.keyOf(frame.module, frame.address)) ?? []),
      )
      .map(({ name, site }) => `\n    at ${name} (${site})`)
      .join('');
  }

  /** Reads the frames back from `textOf`. */
  static parse(text: string): StackFrame[] {
    return text.split('\n').flatMap((line) => {
      const [, name = '', site] = STACK_LINE.exec(line) ?? [];
      return site ? { name, site } : [];
    });
  }

  private frameOf({ name = '', file, line }: { name?: string; file: string; line?: number }) {
    const path = CLIENT_FILE.test(file) ? undefined : this.pathOf(file);
    return path ? [{ name, site: line ? `${path}:${line}` : path }] : [];
  }

  /** A compiler names a source by where it lay then, so the end of its path must find it in the build. */
  private pathOf(file: string): string | undefined {
    const library = /(?:site|dist)-packages\/(.+)/.exec(file)?.[1];
    if (library) return `site-packages/${library}`;
    const path = this.resolve(file);
    const isKept = (it: string) => existsSync(join(this.build.dir, this.build.files, it));
    if (isInside(this.rootOf(), path) && isKept(relativePath(this.rootOf(), path)))
      return relativePath(this.rootOf(), path);
    if (file.startsWith('/') && isInside(this.build.root, path))
      return relativePath(this.build.root, path);
    if (/^\/usr\/(include|lib)|\/lib\/python\d/.test(file)) return undefined;
    const parts = file.split('/').filter((part) => part !== '' && part !== '..');
    return parts.map((_, at) => parts.slice(at).join('/')).find(isKept);
  }

  private resolve(file: string): string {
    return resolve(this.rootOf(), (this.build.program as ProgramLayout).folder, file);
  }

  private keyOf(module: string, address: number): string {
    return `${relativePath(this.rootOf(), this.resolve(module))}+0x${address.toString(16)}`;
  }

  /** Without addr2line, or without debugging information, a frame's site is its address. */
  private lookUp(module: string, all: number[]): void {
    const file = this.resolve(module);
    const wanted = [...new Set(all)].filter((it) => !this.addresses.has(this.keyOf(module, it)));
    if (wanted.length === 0 || !isInside(this.rootOf(), file)) return;
    const args = ['-afiC', '-e', file, ...wanted.map((it) => it.toString(16))];
    const { env } = this;
    const options = { encoding: 'utf8', env, timeout: LOOKUP_MS, windowsHide: true } as const;
    const blocks = (spawnSync('addr2line', args, options).stdout ?? '').split(/^0x[\da-f]+\n/m);
    for (const [index, address] of wanted.entries()) {
      const key = this.keyOf(module, address);
      const pairs = (blocks[index + 1] ?? '??\n??:0\n').matchAll(/(.*)\n(.*):(\d+|\?).*\n/g);
      const frames = [...pairs].flatMap(([, signature = '', source = '', line]) => {
        const name = signature.replace(/\((?!anonymous).*/, '');
        if (/^(\S+ )?runback::|^_start$/.test(name)) return [];
        if (Number(line) > 0) return this.frameOf({ name, file: source, line: Number(line) });
        return [{ name: name === '??' ? basename(file) : name, site: key }];
      });
      this.addresses.set(key, frames);
    }
  }
}
