import type { FunctionComponent } from 'preact';
import type { Address } from '../address.js';
import { HistoryPage } from './history/page.js';
import { ResultPage } from './history/result.js';
import { LaunchPage } from './launch/page.js';
import { LivePage } from './live/page.js';
import { AnalyzePage } from './run/analyze.js';
import { DiffPage } from './run/diff.js';
import { RunPage, SnapshotPage } from './run/page.js';

export const TABS = ['Launch', 'Live', 'History', 'Analyze'] as const;

interface Page {
  view: FunctionComponent<Address>;
  tab: (typeof TABS)[number];
}

/** The key is the first part of the address. */
export const PAGES = new Map<string, Page>([
  ['history', { view: HistoryPage, tab: 'History' }],
  ['plan', { view: ResultPage, tab: 'History' }],
  ['comparison', { view: ResultPage, tab: 'History' }],
  ['sweep', { view: ResultPage, tab: 'History' }],
  ['exploration', { view: ResultPage, tab: 'History' }],
  ['launch', { view: LaunchPage, tab: 'Launch' }],
  ['live', { view: LivePage, tab: 'Live' }],
  ['run', { view: RunPage, tab: 'History' }],
  ['diff', { view: DiffPage, tab: 'History' }],
  ['analyze', { view: AnalyzePage, tab: 'Analyze' }],
  ['snapshot', { view: SnapshotPage, tab: 'Analyze' }],
]);
