import { type Command, InvalidArgumentError, Option } from 'commander';
import { KEEP_CHOICES } from '../formats/plan-record.js';
import type { MotionSettings } from '../game/config.js';
import { matchName } from '../game/nearest.js';
import { parseNumber } from '../game/words.js';
import { RULES, type Rule, refusalOf } from '../jobs/option-rules.js';
import { MOTION_NAMES, MOTION_SETTINGS, motionFlag, settingProblem } from '../motion/settings.js';

/** Checks a flag's text by the rule that `runback/node` has for the same option. */
export function parserOf(rule: Rule) {
  return (text: string): string | number => {
    const readings = [parseNumber(text), rule.choices && matchName(text, rule.choices), text];
    const value = readings.find((it) => it !== undefined && rule.fits(it));
    if (value !== undefined) return value;
    throw new InvalidArgumentError(refusalOf(rule, text) as string);
  };
}

export const keepFlag = (fallback: string) =>
  new Option(
    '--keep <which>',
    `recordings to keep: ${KEEP_CHOICES.join(', ')} (default: ${fallback})`,
  ).argParser(parserOf(RULES.keep));

export const isolateFlag = () =>
  new Option('--isolate', 'give every run fresh modules, even if the game declares isolate: false');

export const sampleFlag = () =>
  new Option(
    '--sample <n>',
    'play the Nth fixed sample of scattered seeds (default: a rolled one, unless seed= is given)',
  ).argParser(parserOf(RULES.sample));

/** Gathers the values of a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export const logFlag = () =>
  new Option('--log <file>', 'append all that the game logs to a file (- for stderr)');

export const detachFlag = () => new Option('--detach', 'go on in the background, and print the id');

export function addLiveFlags(command: Command): Command {
  return command
    .addOption(detachFlag())
    .option('--pace <n>', 'play at N times real time, to be watched', parserOf(RULES.pace));
}

export const inspectFlag = () =>
  new Option('--inspect', 'wait for a debugger, with no hang watchdog');

export const breakAtFlag = () =>
  new Option(
    '--break-at <tick>',
    'as --inspect, and pause in the call of tick() that gets this tick',
  ).argParser(parserOf(RULES.tick));

export const newFieldsFlag = () =>
  new Option('--allow-new-fields', 'look past object keys that only the newer code has');

export function addMotionFlags(command: Command): Command {
  for (const name of MOTION_NAMES) {
    const { help, default: fallback } = MOTION_SETTINGS[name];
    const option = new Option(
      `${motionFlag(name)} <n>`,
      `${help} (default: ${fallback})`,
    ).argParser((text) => {
      const wanted = settingProblem(name, parseNumber(text));
      if (wanted) throw new InvalidArgumentError(`It takes ${wanted}.`);
      return parseNumber(text);
    });
    command.addOption(option.helpGroup('Thresholds:'));
  }
  return command;
}

export function motionOf(flags: Record<string, number | undefined>): Partial<MotionSettings> {
  const given = (name: string) => flags[new Option(motionFlag(name)).attributeName()];
  return Object.fromEntries(MOTION_NAMES.map((name) => [name, given(name)]));
}

export const byFlag = () =>
  new Option(
    '--by <name>',
    "judge by rate, ticks, tickMs, a metric, a verdict, a finding or a symptom; add :higher or :lower for which is better (default: the game's score, or else rate)",
  );

export const scanFlag = () =>
  new Option('--motion', 'look for stuck agents all through every run (a threshold implies it)');

/** Gives a job's `motion` from `--motion` and the thresholds. */
export function scanOf(flags: Record<string, number | undefined>) {
  const thresholds = motionOf(flags);
  const scans = flags.motion || Object.values(thresholds).some((it) => it !== undefined);
  return scans ? thresholds : undefined;
}

export const queueFlag = (what = "have this Redis's workers play the runs") =>
  new Option('--queue <url>', `${what}: redis://… or rediss://…`);
