/** A report lists the kinds in this order. */
export const FINDING_KINDS = [
  'blocked',
  'outside',
  'jam',
  'oscillating',
  'circling',
  'flapping',
  'stationary',
  'fruitless',
  'cluster',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export type Tile = [x: number, y: number];

/** A finding is a group of agents that are stuck in one way, in one place. */
export interface Finding {
  kind: FindingKind;
  agents: (string | number)[];
  zone: string;
  tiles: Tile[];
  /** A finding that spans zones lists its tiles in the others here. */
  elsewhere?: { zone: string; tiles: Tile[] }[];
  /** The team is null where the agents have none, or are of several. */
  team: string | null;
  task: string | null;
  /** The commonest task comes first. */
  tasks: { task: string; agents: number }[];
  /** The tick is null for a finding in one state, which has no past. */
  sinceTick: number | null;
  tileKind?: string;
  between?: string[];
}

export function sortFindings<F extends Finding>(findings: F[]): F[] {
  const rank = ({ kind }: F) => FINDING_KINDS.indexOf(kind);
  return findings.toSorted((a, b) => rank(a) - rank(b) || b.agents.length - a.agents.length);
}

/** These kinds need motion that fills a window. */
export const FULL_WINDOW_KINDS: FindingKind[] = ['fruitless', 'stationary', 'oscillating', 'jam'];

export const NOT_LOOKED_FOR = 'fruitless, stationary, oscillating and jam were not looked for';

/** These kinds come from where the agents stand in one state. */
export const STANDING_KINDS: FindingKind[] = ['blocked', 'outside', 'cluster'];
