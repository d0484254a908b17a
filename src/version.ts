/** Filled in from package.json when `dist/` is built. */
declare const RUNBACK_VERSION: string;

export const VERSION = RUNBACK_VERSION;
