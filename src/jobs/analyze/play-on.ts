// A snapshot that is shorter than a window cannot show who stays put. A shorter window would report
// every agent that pauses, so the game is played on until it fills a window of the usual length.
import type { MotionSettings } from '../../game/config.js';
import { secondsToTicks } from '../../game/limits.js';
import { type Finding, type FindingKind, FULL_WINDOW_KINDS } from '../../motion/finding.js';
import { windowTicks } from '../../play/detect.js';
import type { MappedFindings } from '../../play/observers/findings.js';
import type { Replay } from '../../replay/replay.js';

/** An agent must have stopped this long before the capture, or it may only lack further inputs. */
const STOPPED_BEFORE_S = 2;

/** Gives nothing if the snapshot is too short even for this, or if the game ends or fails first. */
export async function playOn(
  replay: Replay,
  settings: MotionSettings,
  known: Finding[],
): Promise<(MappedFindings & { window: { from: number; to: number } }) | undefined> {
  const { ticksPerSecond } = replay.worker.game;
  const { lastTick = 0 } = replay.source;
  const length = windowTicks(settings, ticksPerSecond);
  const mayMove = Math.round((1 - settings.stationaryShare) * length);
  const from = lastTick - mayMove - secondsToTicks(STOPPED_BEFORE_S, ticksPerSecond ?? 1);
  if (from < 0) return undefined;
  const to = from + length - 1;
  const longer = replay.with({ lastTick: to, snapshot: undefined, checkpoints: undefined });
  const { record, observed } = await longer.play({
    observers: {
      outcomeTick: true,
      findings: { settings, tick: to, motionFrom: from, standing: false },
    },
  });
  const { motion, problem } = observed.findings ?? {};
  if (!motion || problem || record.fault || observed.outcomeTick !== undefined) return undefined;
  const moving = known.filter(({ kind }) => kind === 'circling' || kind === 'flapping');
  const reported = new Set(moving.flatMap(({ agents }) => agents));
  // Work that stops may only lack further inputs.
  const kinds: FindingKind[] = FULL_WINDOW_KINDS.filter((kind) => kind !== 'fruitless');
  const findings = motion.findings.filter(
    ({ kind, agents }) => kinds.includes(kind) && !agents.every((id) => reported.has(id)),
  );
  const map = findings[0] === motion.findings[0] ? motion.map : undefined;
  return { findings, map, window: { from, to } };
}
