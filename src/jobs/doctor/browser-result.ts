// Apart from the check, so that the public types do not need playwright-core.
export interface BrowserResult {
  /** Chromium's. */
  version: string;
  /** `unchecked`: the build cannot be played in a page, or no seed had a run to replay. */
  result: 'pass' | 'fail' | 'unchecked';
  /** The seeds that were played in both, and how many of those agreed. */
  seeds: number;
  agreed: number;
  /** The furthest that the page played a run. */
  ticks: number;
  scenarios: string[];
  /** Why it is `unchecked`. */
  reason?: string;
}
