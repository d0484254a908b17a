// A scan is what `plan start --motion` keeps of a run's windows.
import type { MotionSettings } from '../game/config.js';
import type { Finding, FindingKind } from './finding.js';

export interface ScanSettings {
  settings: MotionSettings;
  /** `analyze` must be given these settings to see the same, whatever the config says. */
  changed: Partial<MotionSettings>;
}

/** A summary holds its scan's settings beside its findings, and this gives the settings alone. */
export function settingsOf(scan: ScanSettings | undefined): ScanSettings | undefined {
  return scan && { settings: scan.settings, changed: scan.changed };
}

export interface ScanFinding extends Finding {
  tick: number;
}

export interface Scan extends Pick<ScanSettings, 'changed'> {
  findings: ScanFinding[];
  dropped: number;
  error?: string;
  /** The run was too short for these kinds, or the game lacks what they need. Schema 1 does not say. */
  skipped?: FindingKind[];
}

/** Says whether a run showed a kind of finding. It gives nothing if the scan could not tell. */
export function showsFinding(scan: Scan | undefined, kind: FindingKind): boolean | undefined {
  if (scan?.findings.some((it) => it.kind === kind)) return true;
  return scan?.skipped && scan.error === undefined && !scan.skipped.includes(kind)
    ? false
    : undefined;
}

/** Further findings of one kind and task leave room for the first of every other. */
const ROOM = { forRepeats: 20, inAll: 60 };

/** Findings of one kind and task are grouped together. */
export const taskOf = ({ between, task }: Finding) => between?.join(' ↔ ') ?? task;

/** Keeps a window's finding only if it names an agent that is new to its kind and task. */
export function keepNewFindings(scan: Scan): (tick: number, findings: Finding[]) => void {
  const known = new Map<string, Set<string | number>>();
  return (tick, findings) => {
    for (const finding of findings) {
      const key = JSON.stringify([finding.kind, taskOf(finding)]);
      const ids = known.get(key);
      if (ids && finding.agents.every((id) => ids.has(id))) continue;
      // A kind's first finding is always kept, or the run would pass for one without it.
      const isFirst = !scan.findings.some(({ kind }) => kind === finding.kind);
      if (isFirst || scan.findings.length < (ids ? ROOM.forRepeats : ROOM.inAll)) {
        scan.findings.push({ ...finding, tick });
        known.set(key, new Set([...(ids ?? []), ...finding.agents]));
      } else scan.dropped++;
    }
  };
}
