import { usageError } from '../../errors.js';
import { motionProblem } from '../../motion/settings.js';
import type { Replay } from '../../replay/replay.js';
import type { AnalyzeOptions } from './types.js';

export function checkOptions({ ahead, replay, bot, motion }: AnalyzeOptions): void {
  if (ahead && replay === false)
    throw usageError('--ahead plays on from the capture, and --no-replay plays nothing. Keep one.');
  if (bot && !ahead) throw usageError('--bot has a use only with --ahead. A replay reads the log.');
  const problem = motionProblem(motion, 'motion');
  if (problem) throw usageError(problem);
}

export function checkFit({ worker, source }: Replay, options: AnalyzeOptions): void {
  const { run, lastTick: end = 0 } = source;
  const { ahead, bot, replay, tick = end } = options;
  const { name, hooks, lacks } = worker.game;
  if (tick > end) throw usageError(`--tick ${tick} is past the end, which is at tick ${end}.`);
  if (ahead && lacks?.loading)
    throw usageError(`${lacks.loading} Leave --ahead out, to replay from the seed.`);
  if (ahead && !hooks.includes('load')) {
    throw usageError(
      `--ahead needs a load hook, and ${name} has none. Add load(saved), or leave --ahead out to replay from the seed.`,
    );
  }
  if (bot && !hooks.includes('bot'))
    throw usageError(`--bot needs a bot hook, and ${name} has none.`);
  if (replay !== false) return;
  if (run) {
    throw usageError(
      `A run holds no state, so only a replay reaches one. Leave --no-replay out, or write a file: \`runback snapshot ${run.id} --out FILE\`.`,
    );
  }
  if (tick !== end)
    throw usageError(
      `The file holds the state at tick ${end}. Only a replay reaches tick ${tick}.`,
    );
}
