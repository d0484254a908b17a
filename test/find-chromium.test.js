import { expect, test } from 'vitest';
import { findChromium } from '../src/runtimes/page/find-chromium.ts';
import { project } from './support/project.js';

function machine(platform, files, variables = {}) {
  const { dir, path } = project(Object.fromEntries(files.map((name) => [name, ''])));
  const env = Object.fromEntries(Object.entries(variables).map(([name, to]) => [name, path(to)]));
  return { path, found: findChromium({ platform, env, home: path('home'), root: dir }) };
}

test.each([
  ['linux', 'bin/google-chrome-stable', { PATH: 'bin' }],
  ['linux', 'opt/microsoft/msedge/msedge', {}],
  ['darwin', 'Applications/Google Chrome.app/Contents/MacOS/Google Chrome', {}],
  ['darwin', 'home/Applications/Chromium.app/Contents/MacOS/Chromium', {}],
  ['win32', 'local/Google/Chrome/Application/chrome.exe', { LOCALAPPDATA: 'local' }],
  ['win32', 'x86/Microsoft/Edge/Application/msedge.exe', { 'PROGRAMFILES(X86)': 'x86' }],
])('on %s, %s is found', (platform, file, variables) => {
  const { path, found } = machine(platform, [file], variables);
  expect(found).toEqual({ path: path(file) });
});

test('CHROMIUM_PATH comes first, and no other browser stands in for it', () => {
  const files = ['usr/bin/chromium', 'mine/browser'];
  const { path, found } = machine('linux', files, { CHROMIUM_PATH: 'mine/browser' });
  expect(found.path).toBe(path('mine/browser'));
  expect(machine('linux', files, { CHROMIUM_PATH: 'gone' }).found.why).toMatch(/does not exist$/);
  expect(machine('linux', files, { CHROMIUM_PATH: 'mine' }).found.why).toContain('is a folder');
});

test.each([
  ['linux', 'apt install chromium'],
  ['darwin', 'brew install'],
  ['win32', 'winget install'],
])('with no browser, %s is told what to install', (platform, command) => {
  expect(machine(platform, []).found.why).toContain(command);
});
