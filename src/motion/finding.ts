/** In the order in which a report lists them. */
export const FINDING_KINDS = [
  'blocked',
  'jam',
  'oscillating',
  'circling',
  'flapping',
  'stationary',
  'cluster',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export type Tile = [x: number, y: number];

/** Agents that are stuck in one way, in one place. */
export interface Finding {
  kind: FindingKind;
  agents: (string | number)[];
  zone: string;
  tiles: Tile[];
  /** For a finding that spans zones: its tiles in the others. */
  elsewhere?: { zone: string; tiles: Tile[] }[];
  /** Null where the agents have none, or are of several. */
  team: string | null;
  /** The commonest of `tasks`. */
  task: string | null;
  /** How many of the agents have each task, the commonest first. */
  tasks: { task: string; agents: number }[];
  /** Null for a finding in one state, which has no past. */
  sinceTick: number | null;
  /** For `blocked`: the kind of tile that they stand on. */
  tileKind?: string;
  /** For `flapping`: the tasks that they change between. */
  between?: string[];
}

/** By kind, and within a kind the largest first. */
export function sortFindings<F extends Finding>(findings: F[]): F[] {
  const rank = ({ kind }: F) => FINDING_KINDS.indexOf(kind);
  return findings.toSorted((a, b) => rank(a) - rank(b) || b.agents.length - a.agents.length);
}

/** What is missed in motion that does not fill a window. */
export const NOT_LOOKED_FOR = 'stationary, oscillating and jam were not looked for';
