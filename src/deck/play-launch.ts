import { z } from 'zod';
import { usageError } from '../errors.js';
import type { Keep } from '../formats/plan-record.js';
import { cannotBe, parseNumber } from '../game/words.js';
import { compare } from '../jobs/compare/compare.js';
import { explore } from '../jobs/explore/explore.js';
import { RULES, type Rule, refusalOf } from '../jobs/option-rules.js';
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
      ...{ base: z.string(), by: z.string(), alpha: z.string(), margin: z.string() },
      ...{ budget: z.string(), ticks: z.string(), 'stop-at': z.string() },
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
  if (stray)
    throw usageError(
      `${stray} has no use in ${kind === 'exploration' ? 'an' : 'a'} ${kind}. Leave it out.`,
    );
  if (flags.base !== undefined && !REVISION.test(flags.base)) {
    throw usageError(
      `The revision "${flags.base}" is refused. Name a branch, a tag or a commit, such as main or HEAD~1.`,
      '--base',
    );
  }
  const read = (name: TextFlag, rule: Rule) => {
    const text = flags[name];
    if (text === undefined) return undefined;
    const value = parseNumber(text) ?? text;
    const why = refusalOf(rule, value);
    if (why)
      throw usageError(
        `${name} is "${text}". ${why}`,
        `--${name}`,
        `${cannotBe(name, text)} ${why}`,
      );
    return value;
  };
  const number = (name: TextFlag, rule: Rule) => read(name, rule) as number | undefined;
  const values = {
    keep: read('keep', RULES.keep) as Keep | undefined,
    sample: number('sample', RULES.sample),
    pace: number('pace', RULES.pace),
    alpha: number('alpha', RULES.share),
    budget: number('budget', RULES.amount),
    ticks: number('ticks', RULES.limit),
    stopAt: read('stop-at', RULES.stopAt),
    margin: number('margin', RULES.share),
  };
  return { run: start, plan: planStart, comparison: compare, sweep, exploration: explore }[kind]({
    ...job,
    ...flags,
    ...values,
    words,
    vary: flags.vary ?? [],
  } as never);
}
