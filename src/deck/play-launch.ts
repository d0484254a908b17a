import { z } from 'zod';
import { usageError } from '../errors.js';
import type { Keep } from '../formats/plan-record.js';
import { parseNumber } from '../game/words.js';
import { compare } from '../jobs/compare/compare.js';
import { checkValues, RULES } from '../jobs/option-rules.js';
import { planStart } from '../jobs/plan/plan-start.js';
import { start } from '../jobs/start.js';
import { sweep } from '../jobs/sweep/sweep.js';
import type { JobOptions } from '../schedule/job.js';
import type { LiveOptions } from '../schedule/live-registration.js';
import { KINDS, type Kind, type Launch, type TextFlag, takesFlag } from './launch.js';

export const WORDS = z.array(z.string()).max(1000);

export const LAUNCH = {
  kind: z.enum(Object.keys(KINDS) as Kind[]),
  words: WORDS.default([]),
  flags: z
    .strictObject({
      ...{ pace: z.string(), keep: z.string(), sample: z.string() },
      ...{ base: z.string(), alpha: z.string(), margin: z.string() },
      ...{ motion: z.boolean(), isolate: z.boolean(), fixed: z.boolean() },
      ...{ vary: WORDS, require: WORDS },
    })
    .partial()
    .default({}),
};

/** A revision may have no colon, so it cannot name a file. */
const REVISION = /^[\p{L}\d_@][\p{L}\d_@./+#~^{}-]*$/u;

export async function playLaunch({ kind, words, flags }: Launch, job: JobOptions & LiveOptions) {
  const stray = Object.keys(flags).find((name) => !takesFlag(kind, name));
  if (stray) throw usageError(`${stray} has no use in a ${kind}. Leave it out.`);
  if (flags.base !== undefined && !REVISION.test(flags.base)) {
    throw usageError(
      `The revision "${flags.base}" is refused. Name a branch, a tag or a commit, such as main or HEAD~1.`,
    );
  }
  const number = (name: TextFlag, example = 0.5) => {
    const text = flags[name];
    const value = parseNumber(text ?? '');
    if (text === undefined || value !== undefined) return value;
    throw usageError(`${name} is "${text}". It takes a number, such as ${example}.`);
  };
  const values = {
    keep: flags.keep as Keep | undefined,
    sample: number('sample', 1),
    ...{ pace: number('pace'), alpha: number('alpha'), margin: number('margin') },
  };
  const { keep, sample, pace, share } = RULES;
  checkValues(values, { keep, sample, pace, alpha: share, margin: share });
  return { run: start, plan: planStart, comparison: compare, sweep }[kind]({
    ...job,
    ...flags,
    ...values,
    words,
    vary: flags.vary ?? [],
  });
}
