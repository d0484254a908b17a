import type { Async, Game, Setup, Untyped } from './contract.js';

/** A key or a pointer with no `down` is pressed and released. `click` and `into` are CSS selectors. */
export type PageInput =
  | { key: string; down?: boolean }
  | { click: string }
  | { pointer: [x: number, y: number]; down?: boolean }
  | { type: string; into: string };

/** A page has its own loop, starts anew for each run, and cannot be put into a saved state. */
export const NOT_FOR_PAGES = ['tick', 'load', 'isolate', 'readSnapshot'] as const;

type SharedKeys<W, O> = Omit<
  Game<W, PageInput, O>,
  (typeof NOT_FOR_PAGES)[number] | 'create' | 'status' | 'save' | 'ticksPerSecond'
>;

/** The hooks run inside the page, and all are optional. `W` is the world, and `O` the options. */
export interface PageSettings<W = Untyped, O = Untyped>
  extends SharedKeys<W, O>,
    Partial<Pick<Game<W, PageInput, O>, 'status' | 'save'>> {
  /** The path of the HTML file from the adapter's folder, with any `?query` and `#hash`. */
  page: string;
  /** One tick is one animation frame. Default: 60. */
  ticksPerSecond?: number;
  /** The window's size in CSS pixels. */
  viewport?: { width: number; height: number };
  /** Maps a URL, or a prefix that ends in "/", to a file or folder from the adapter's folder. */
  localCopies?: Record<string, string>;
  /** Tick 0 is the first frame on which this holds. Default: the page is loaded and idle. */
  ready?(): unknown;
  /** Returns the world. Default: `window`. */
  create?(setup: Setup<O>): Async<W>;
}

export interface PageGame<W = Untyped, O = Untyped> extends PageSettings<W, O> {
  runtime: 'page';
  ticksPerSecond: number;
}

/** Types the adapter of a web page. Its result is checked when Runback loads it. */
export function definePage<W = Untyped, O = Record<never, never>>(
  settings: PageSettings<W, O>,
): PageGame<W, O> {
  // A page with no `status` cannot end.
  const { ticksPerSecond = 60, endless = !settings.status } = settings;
  return { ...settings, ticksPerSecond, endless, runtime: 'page' };
}

export function isPageGame(adapter: unknown): adapter is PageGame {
  return (adapter as Partial<PageGame> | null | undefined)?.runtime === 'page';
}
