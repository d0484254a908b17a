// This type stands apart from its check, so that the public types do not need playwright-core.
export interface BrowserResult {
  version: string;
  /** It is `unchecked` if the build cannot be played in a page, or no seed had a run to replay. */
  result: 'pass' | 'fail' | 'unchecked';
  /** This many seeds were played both in Node and in the page. */
  seeds: number;
  agreed: number;
  /** The page played no run further than this. */
  ticks: number;
  scenarios: string[];
  /** This says why the result is `unchecked`. */
  reason?: string;
}
