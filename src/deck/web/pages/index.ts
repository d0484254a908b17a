import type { FunctionComponent } from 'preact';
import type { Address } from '../address.js';
import { RunPage, SnapshotPage } from './run/page.js';

export const TABS = ['Launch', 'Live', 'History', 'Analyze'] as const;

interface Page {
  view: FunctionComponent<Address>;
  tab: (typeof TABS)[number];
}

/** By the first part of the address. */
export const PAGES = new Map<string, Page>([
  ['run', { view: RunPage, tab: 'History' }],
  ['snapshot', { view: SnapshotPage, tab: 'Analyze' }],
]);
