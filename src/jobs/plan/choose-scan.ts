import { usageError } from '../../errors.js';
import type { MotionSettings } from '../../game/config.js';
import type { ScanSettings } from '../../motion/scan.js';
import { MOTION_NAMES, mergeMotion, motionProblem } from '../../motion/settings.js';
import type { Job } from '../../schedule/job.js';
import type { WorkerClient } from '../../workers/worker-client.js';

export interface MotionOptions {
  /** Look for findings in every window of every run. Thresholds here win over the config's. */
  motion?: boolean | Partial<MotionSettings>;
}

/** Gives the settings of `--motion`, if it is asked for. Its thresholds win over the config's. */
export function chooseScan(
  job: Job,
  worker: WorkerClient,
  motion: MotionOptions['motion'],
): ScanSettings | undefined {
  if (!motion) return undefined;
  const asked = motion === true ? {} : motion;
  const problem = motionProblem(asked, 'motion');
  if (problem) throw usageError(problem);
  if (!worker.game.hooks.includes('agents')) {
    throw usageError(
      `--motion watches a game's agents, and ${worker.game.name} has no \`agents\` hook. ` +
        'Add agents(world), which returns a list of { id, x, y }.',
      '--motion',
      `${worker.game.name} has no \`agents\` hook, so there are no agents to watch. Add one, or switch motion off.`,
    );
  }
  const configured = job.project.config.motion;
  const settings = mergeMotion(configured, asked);
  const usual = [mergeMotion(), mergeMotion(configured)];
  const changed = MOTION_NAMES.filter((name) => usual.some((it) => it[name] !== settings[name]));
  return { settings, changed: Object.fromEntries(changed.map((name) => [name, settings[name]])) };
}
