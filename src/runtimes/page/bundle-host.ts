// What a build's script calls back into when it runs in Chromium.
import * as runback from '../../index.js';
import { addPrivateReader } from '../../state/private-fields.js';
import { type BundleHost, type GlobOptions, readGlob } from '../node/bundle-host.js';
import { PAGE_URL } from './page-url.js';

export const createBundleHost = (onMissing?: (name: string) => void): BundleHost => ({
  addPrivateReader,
  require(name) {
    if (name === 'runback') return runback;
    onMissing?.(name);
    throw new Error(`Cannot find module '${name}' in the build`);
  },
  locate(file, globs = {}) {
    const url = new URL(file, PAGE_URL).href;
    return {
      url,
      filename: `/${file}`,
      dirname: `/${file.split('/').slice(0, -1).join('/')}`,
      resolve: (path: string) => new URL(path, url).href,
      glob: (patterns: string | string[], options?: GlobOptions) =>
        readGlob(globs, [patterns].flat(), options),
    };
  },
});
