// Bundles src/ into dist/. A few large files start faster than many small ones.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

rmSync(join(root, 'dist'), { recursive: true, force: true });
// A worker is built apart, since entry points that share a graph cut each other into many chunks.
for (const entryPoints of [
  { index: 'src/index.ts', node: 'src/node.ts', cli: 'src/cli/main.ts' },
  { worker: 'src/workers/child/main.ts' },
  { supervisor: 'src/workers/child/supervisor.ts' },
  { 'digest-thread': 'src/store/digest-thread.ts' },
  { 'page-driver': 'src/runtimes/page/driver/main.ts' },
  { 'program-driver': 'src/runtimes/program/driver/main.ts' },
]) {
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // @stdlib is bundled, since it would install as 230 packages.
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    // Bundled, zod/mini loads in a tenth of the time.
    alias: {
      debug: './scripts/no-debug.cjs',
      'zod/mini': fileURLToPath(import.meta.resolve('zod/mini')),
    },
    define: { RUNBACK_VERSION: JSON.stringify(manifest.version) },
    logLevel: 'warning',
  });
}

// What `doctor --browser` runs in its page.
await build({
  absWorkingDir: root,
  entryPoints: { 'browser-check-inside': 'src/runtimes/browser-check/main.ts' },
  outdir: 'dist',
  bundle: true,
  define: { RUNBACK_VERSION: JSON.stringify(manifest.version) },
  logLevel: 'warning',
});

// What runs in a page that is the game. A game may well name a global of its own `Map` or `Event`.
const BUILT_INS = 'Promise, Map, Set, WeakMap, WeakSet, Symbol, Reflect, Event, Node, URL, CSS';
await build({
  absWorkingDir: root,
  entryPoints: { 'page-inside': 'src/runtimes/page/inside/main.ts' },
  outdir: 'dist',
  bundle: true,
  banner: { js: `'use strict'; { const { ${BUILT_INS} } = globalThis;` },
  footer: { js: '}' },
  define: { RUNBACK_VERSION: JSON.stringify(manifest.version) },
  logLevel: 'warning',
});

// One file, since a page opened from file:// may not load modules.
const page = join(root, 'games/ants/page');
const { outputFiles } = await build({
  entryPoints: [join(page, 'main.ts')],
  alias: { runback: join(root, 'src/index.ts') },
  bundle: true,
  minify: true,
  write: false,
  logLevel: 'warning',
});
writeFileSync(
  join(root, 'dist/ants.html'),
  readFileSync(join(page, 'index.html'), 'utf8').replace(
    '<script src="main.ts">',
    () => `<script>${outputFiles[0].text}`,
  ),
);

await build({
  absWorkingDir: root,
  entryPoints: ['app.tsx', 'index.html', 'icon.svg'].map((name) => `src/deck/web/${name}`),
  outdir: 'dist/deck',
  tsconfig: 'tsconfig.web.json',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  format: 'esm',
  minify: true,
  logLevel: 'warning',
});

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '--noCheck'], {
  cwd: root,
  stdio: 'inherit',
});
