// What differs on Windows, with the platform passed in. `npm run check:wine` runs the real commands.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, posix, win32 } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { lostCommasAdvice, restoreCommas } from '../src/cli/lost-commas.js';
import { quotingOf, shellQuote } from '../src/game/shell-quote.js';
import { isInside, replaceFolder } from '../src/paths.js';
import { withBuildLineEnds } from '../src/project/line-ends.js';
import { renameWhenFree } from '../src/rename.js';
import { askStartedAt, isAlive } from '../src/store/is-alive.js';
import { discardDatabase, openSql } from '../src/store/sqlite.js';
import { openDatabase } from '../src/store/sqlite-driver.js';
import { spellCommand } from '../src/views/spell-command.js';
import { played, showing } from './support/expect.js';
import { project, REPO } from './support/project.js';

describe('the source', () => {
  const sources = readdirSync(join(REPO, 'src'), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [name, readFileSync(join(REPO, 'src', name), 'utf8')]);
  const namesWhere = (fits) => sources.filter(([, text]) => fits(text)).map(([name]) => name);

  test('decides on a console window for every process that it starts', () => {
    const starts = (text) =>
      text.includes("from 'node:child_process'")
        ? text.split(/(?<![.\w])(?:fork|spawn|execFile)(?:Sync)?\(/).length
        : 1;
    expect(namesWhere((text) => starts(text) > 1)).toContain('workers/worker-process.ts');
    expect(namesWhere((text) => starts(text) > text.split('windowsHide').length)).toEqual([]);
  });

  test('renames in one place', () => {
    expect(namesWhere((text) => /\brenameSync\b/.test(text))).toEqual(['rename.ts']);
  });
});

describe('a printed command', () => {
  test.each([
    ['seed=7', 'seed=7'],
    ['C:\\games\\a.ts', 'C:\\games\\a.ts'],
    ['', '""'],
    ['party=A,B', '"party=A,B"'],
    ['@gear', '"@gear"'],
    ['rate>=0.8', '"rate>=0.8"'],
    ["it's a&b", `"it's a&b"`],
    ['C:\\my games\\', '"C:\\my games\\\\"'],
    ['map={"a":1}', '"map={""a"":1}"'],
    ["$(x) it's", "'$(x) it''s'"],
  ])('on Windows has %s as %s', (word, quoted) => {
    expect(shellQuote(word, 'windows')).toBe(quoted);
  });

  test('is quoted for the shell of its system', () => {
    const spell = (platform, env = {}) =>
      spellCommand({ program: 'runback', quoting: quotingOf({ platform, env }) }, ['a b']);
    expect(spell('win32')).toBe('runback "a b"');
    expect(spell('win32', { MSYSTEM: 'MINGW64' })).toBe("runback 'a b'");
    expect(spell('darwin')).toBe("runback 'a b'");
  });
});

describe('a list that has lost its commas to PowerShell', () => {
  test.each([
    ['--vary|level=18|20|22..24:2|crypt|total=5', '--vary|level=18,20,22..24:2|crypt|total=5'],
    ['--vary|level=18 20|--vary|tank=Ann Bo', '--vary|level=18,20|--vary|tank=Ann,Bo'],
    ['--vary|name=Big Al,Bo|--vary|map={"a": 1}', '--vary|name=Big Al,Bo|--vary|map={"a": 1}'],
    ['--vary|heroic|2|--vary|tank=Ann|2|title=1 2', '--vary|heroic|2|--vary|tank=Ann|2|title=1 2'],
  ])('%s is read as %s', (typed, meant) => {
    expect(restoreCommas(typed.split('|'), 'win32').join('|')).toBe(meant);
    expect(restoreCommas(typed.split('|'), 'linux').join('|')).toBe(typed);
  });

  test('is named in a refusal', () => {
    for (const args of [['party=A', 'B'], ['party=A B'], ['crypt mines']]) {
      expect(lostCommasAdvice(args, 'win32')).toContain('quotes');
      expect(lostCommasAdvice(args, 'linux')).toBe('');
    }
    expect(lostCommasAdvice(['C:\\a b\\node.exe', 'start', 'party=A,B', 'heroic'], 'win32')).toBe(
      '',
    );
  });
});

describe('a path', () => {
  test('is inside a folder in any letter case, on Windows alone', () => {
    expect(isInside('C:\\Game', 'c:\\game\\runback.config.ts', win32)).toBe(true);
    expect(isInside('C:\\Game', 'c:\\game', win32)).toBe(true);
    expect(isInside('C:\\Game', 'C:\\Games', win32)).toBe(false);
    expect(isInside('/Game', '/game/a', posix)).toBe(false);
  });

  test.each([
    [String.raw`open 'C:\a (2)\b\data\x y.json' \d`, String.raw`open 'data/x y.json' \d`],
    [String.raw`\\?\c:\a (2)\b\src\m.js:3:4`, 'src/m.js:3:4'],
    [String.raw`{"path":"C:\\a (2)\\b\\data\\x"}`, '{"path":"data/x"}'],
    [String.raw`C:\a (2)\b\x\y to C:/a (2)/b/z`, 'x/y to z'],
    [String.raw`C:\a (2)\bc\x`, String.raw`C:\a (2)\bc\x`],
  ])('in the message %s is written as on other systems', (text, written) => {
    expect(replaceFolder(text, 'C:\\a (2)\\b', '', win32)).toBe(written);
  });
});

test('a rename waits for a held file on Windows, but not for ever, nor for a folder in its way', () => {
  const folder = project({ a: 'new', 'taken/x': '' });
  const triesOf = (to, platform, refusals, code = 'EPERM') => {
    let tries = 0;
    const attempt = (...paths) => {
      if (tries++ < refusals) throw Object.assign(new Error(code), { code });
      renameSync(...paths);
    };
    try {
      renameWhenFree(folder.path('a'), folder.path(to), { platform, attempt, waitMs: 60 });
      return tries;
    } catch (error) {
      return `${error.code} after ${tries}`;
    }
  };
  expect(triesOf('b', 'linux', 1)).toBe('EPERM after 1');
  expect(triesOf('b', 'win32', 1, 'ENOENT')).toBe('ENOENT after 1');
  expect(triesOf('taken', 'win32', 1)).toBe('EPERM after 1');
  expect(triesOf('b', 'win32', Infinity, 'EBUSY')).toBe('EBUSY after 4');
  expect(triesOf('b', 'win32', 2)).toBe(3);
  expect(folder.read('b')).toBe('new');
});

describe('the index', () => {
  test('is emptied on Windows, which cannot delete it, and then opens anew', () => {
    const folder = project({ index: 'damaged'.repeat(999), 'index-journal': 'x' });
    const file = folder.path('index');
    const { ino } = statSync(file);
    discardDatabase(file, 'win32');
    expect([statSync(file).ino, folder.read('index-journal')]).toEqual([ino, '']);
    const sql = openSql(file);
    sql.exec('create table runs (id)');
    expect(sql.all('select count(*) as runs from runs where id is ?', null)).toEqual([{ runs: 0 }]);
    sql.close();
    discardDatabase(file, 'linux');
    expect(existsSync(file)).toBe(false);
  });

  test('names the Node that it needs on Windows on ARM', () => {
    const host = { platform: 'win32', arch: 'arm64', version: 'v20.19.0', getBuiltinModule() {} };
    expect(() => openDatabase(':memory:', host)).toThrow(/needs Node 22.13 .* v20.19.0/);
  });
});

describe('with no /proc', () => {
  const beat = (pid, beatAt) => ({ pid, host: hostname(), born: null, beatAt });

  test.skipIf(spawnSync('ps').error)(
    'a suspended process is alive, and neither a dead one nor the heir to its pid is',
    async () => {
      const child = spawn('sleep', ['60']);
      onTestFinished(() => void child.kill('SIGKILL'));
      child.kill('SIGSTOP');
      // Linux works a start time out from the boot's, to within a second.
      const beatAt = Date.now() + 2000;
      vi.setSystemTime(beatAt + 60_000);
      onTestFinished(() => void vi.useRealTimers());
      expect(isAlive(beat(child.pid, beatAt))).toBe(true);
      expect(isAlive(beat(child.pid, Date.now() - 3_600_000))).toBe(false);
      expect(isAlive(beat(child.pid, Date.now()))).toBe(true);
      child.kill('SIGKILL');
      await once(child, 'exit');
      expect(isAlive(beat(child.pid, Date.now()))).toBe(false);
    },
  );

  test("the system's own tool says when a process began", () => {
    const began = Date.UTC(2025, 2, 4, 5, 6, 7);
    expect(askStartedAt(8, 'win32', () => '2025-03-04T05:06:07.0000000Z')).toBe(began);
    expect(askStartedAt(8, 'darwin', () => 'T+   Tue Mar  4 05:06:07 2025')).toBe(began);
    expect(askStartedAt(8, 'darwin', () => 'Z    Tue Mar  4 05:06:07 2025')).toBe(Infinity);
    for (const platform of ['win32', 'darwin'])
      expect(askStartedAt(8, platform, () => '')).toBeUndefined();
  });
});

describe('CRLF', () => {
  test('stays in data that is not text', () => {
    for (const data of ['\x01\r\n', 'a\rb\r\n', '\xff\r\n']) {
      const bytes = Buffer.from(data, 'latin1');
      expect(withBuildLineEnds(bytes, {})).toBe(bytes);
    }
  });

  test('in assets and imported text changes neither the build nor the play, unless it is kept', async () => {
    const source = showing(
      '[level, raw, text]',
      `import { readFileSync } from 'node:fs';
      import raw from './a.glsl?raw';
      import text from './b.txt';
      const level = readFileSync(new URL('./c.csv', import.meta.url), 'utf8');`,
    );
    const play = async (text, more) => {
      const files = { 'a.glsl': text, 'b.txt': text, 'c.csv': text, ...more };
      const folder = project({ 'runback.game.ts': source, ...files });
      const { build, diagnostics } = await played(folder);
      return { build, diagnostics };
    };
    const keep = { 'runback.config.ts': 'export default { bundle: { keepLineEnds: true } };' };
    const [lf, crlf, kept] = await Promise.all([play('é\n'), play('é\r\n'), play('é\r\n', keep)]);
    expect(lf.diagnostics).toEqual(['é\n', 'é\n', 'é\n']);
    expect(crlf).toEqual(lf);
    expect(kept.diagnostics).toEqual(['é\r\n', 'é\r\n', 'é\r\n']);
    expect(kept.build).not.toBe(lf.build);
  });
});
