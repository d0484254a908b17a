// A throwaway Wine prefix, with the packed tarball installed as it would be on Windows.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const REPO = join(import.meta.dirname, '../..');
const WINE = process.env.WINE ?? '/usr/lib/wine/wine64';
const COMMAND_TIMEOUT_MS = 300_000;

/** Rust's libraries import ProcessPrng, which Wine 8 lacks. SystemFunction036 does the same job. */
const DLL_SOURCES = {
  'prng.s': '.globl ProcessPrng\nProcessPrng: jmp *__imp_SystemFunction036(%rip)\n',
  'advapi32.def': 'LIBRARY advapi32.dll\nEXPORTS\nSystemFunction036\n',
};

export function writeFiles(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
}

function tool(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

export class WineMachine {
  dir = mkdtempSync(join(tmpdir(), 'runback-wine-'));
  drive = join(this.dir, 'prefix/drive_c');
  /** The name has a space and brackets, as a user's folders do. */
  home = join(this.drive, 'My Games (2)');
  env = {
    PATH: process.env.PATH,
    HOME: this.dir,
    LANG: 'C.UTF-8',
    WINEPREFIX: dirname(this.drive),
    WINEDEBUG: '-all',
    // Wine would offer to download its .NET and its browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };

  setUp() {
    const { dir, home } = this;
    this.wine(dir, 'winecfg', '-v', 'win10');
    // With a server that stays, each command need not start Wine's services again.
    this.server('-w');
    this.server('-p');

    writeFiles(dir, DLL_SOURCES);
    const dll = join(this.drive, 'windows/system32/bcryptprimitives.dll');
    tool(dir, 'x86_64-w64-mingw32-dlltool', '-d', 'advapi32.def', '-l', 'advapi32.a');
    tool(dir, 'x86_64-w64-mingw32-as', 'prng.s', '-o', 'prng.o');
    tool(dir, 'x86_64-w64-mingw32-ld', '--shared', '-e', '0', 'prng.o', 'advapi32.a', '-o', dll);

    const packed = tool(
      REPO,
      'npm',
      'pack',
      '--silent',
      '--ignore-scripts',
      '--pack-destination',
      dir,
    );
    writeFiles(home, { 'package.json': '{}' });
    // esbuild's install script would look for this system's binary.
    const flags = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--prefer-offline', '--no-audit'];
    tool(home, 'npm', 'install', ...flags, join(dir, packed.trim().split('\n').at(-1)));
  }

  /** Output goes to files, since Node under Wine cannot write to a Unix pipe. */
  wine(cwd, ...args) {
    const paths = ['stdout', 'stderr'].map((name) => join(this.dir, name));
    const files = paths.map((path) => openSync(path, 'w'));
    const options = { cwd, env: this.env, timeout: COMMAND_TIMEOUT_MS };
    const { status, error } = spawnSync(WINE, args, { ...options, stdio: ['ignore', ...files] });
    for (const file of files) closeSync(file);
    if (error) throw error;
    const [stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'));
    return { code: status, stdout, stderr };
  }

  /** Ends the processes of this prefix alone. */
  remove() {
    this.server('-k');
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }

  server(flag) {
    spawnSync(join(dirname(WINE), 'wineserver'), [flag], { env: this.env, stdio: 'ignore' });
  }
}
