// Finds Chrome, Chromium or Edge where each system installs them.
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { stat } from '../../paths.js';

/** `root` stands for the top of the file system on Linux and macOS. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  root: string;
}

const COMMANDS = [
  ...['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'],
  ...['microsoft-edge', 'microsoft-edge-stable', 'msedge'],
];
const LINUX_PATHS = [
  ...COMMANDS.map((name) => `usr/bin/${name}`),
  ...['opt/google/chrome/chrome', 'opt/microsoft/msedge/msedge', 'snap/bin/chromium'],
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_FOLDERS = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'];
const WINDOWS_PATHS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];
const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

/** Gives the browser's path, or why there is none and what to do, as the end of a sentence. */
export function findChromium(
  machine: Machine = { platform: process.platform, env: process.env, home: homedir(), root: '/' },
): { path: string; why?: undefined } | { path?: undefined; why: string } {
  const chosen = machine.env.CHROMIUM_PATH;
  const path = (chosen ? [chosen] : placesOn(machine)).find((it) => stat(it)?.isFile());
  if (path) return { path };
  if (chosen) {
    const problem = stat(chosen) ? 'is a folder. Name the program in it' : 'does not exist';
    return { why: `CHROMIUM_PATH names ${chosen}, which ${problem}` };
  }
  const command = INSTALL[machine.platform] ?? 'sudo apt install chromium';
  return {
    why: `no Chrome, Chromium or Edge was found. Install one, as with \`${command}\`, or set CHROMIUM_PATH to its program`,
  };
}

function placesOn({ platform, env, home, root }: Machine): string[] {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const ending = platform === 'win32' ? '.exe' : '';
  const onPath = COMMANDS.flatMap((name) => folders.map((dir) => join(dir, name + ending)));
  if (platform === 'win32') {
    const tops = WINDOWS_FOLDERS.flatMap((name) => env[name] || []);
    return [...WINDOWS_PATHS.flatMap((path) => tops.map((top) => join(top, path))), ...onPath];
  }
  if (platform !== 'darwin') return [...onPath, ...LINUX_PATHS.map((path) => join(root, path))];
  const inApps = MAC_APPS.flatMap((app) =>
    [root, home].map((top) => join(top, 'Applications', `${app}.app`, 'Contents/MacOS', app)),
  );
  return [...inApps, ...onPath];
}
