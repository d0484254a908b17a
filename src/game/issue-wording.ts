// zod words a refusal for programmers, and these sentences are for whoever typed the value.
import type { z } from 'zod';

const TAKES = 'It takes ';

const TYPES: Record<string, string> = {
  number: 'a number',
  int: 'a whole number',
  string: 'a text',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a JSON object',
  record: 'a JSON object',
  null: 'null',
};

const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function describeBound(
  { origin, inclusive, exact }: { origin: string; inclusive?: boolean; exact?: boolean },
  bound: number | bigint,
  [within, beyond]: [string, string],
): string {
  const unit = UNITS[origin];
  if (unit) return `${exact ? 'exactly' : within} ${bound} ${unit}${bound === 1 ? '' : 's'}`;
  return inclusive ? `a number of ${within} ${bound}` : `a number ${beyond} ${bound}`;
}

function describeFormat(issue: z.core.$ZodRawIssue<z.core.$ZodIssueInvalidStringFormat>): string {
  if (issue.format === 'starts_with') return `that starts with "${issue.prefix}"`;
  if (issue.format === 'ends_with') return `that ends with "${issue.suffix}"`;
  if (issue.format === 'includes') return `that includes "${issue.includes}"`;
  return issue.format === 'regex' ? `that matches ${issue.pattern}` : `in ${issue.format} format`;
}

function describeTaken(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return TYPES[issue.expected];
    case 'too_big':
      return describeBound(issue, issue.maximum, ['at most', 'below']);
    case 'too_small':
      return describeBound(issue, issue.minimum, ['at least', 'above']);
    case 'not_multiple_of':
      return `a multiple of ${issue.divisor}`;
    case 'invalid_value':
      return issue.values.map(String).join(', ');
    case 'invalid_format':
      return `a text ${describeFormat(issue)}`;
    case 'unrecognized_keys':
      return `no ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    default:
      return undefined;
  }
}

/** Give this to `safeParse`. A message that the schema's author wrote still comes first. */
export const PLAIN_WORDING = {
  error: (issue: z.core.$ZodRawIssue) => `${TAKES}${describeTaken(issue) ?? 'no such value'}.`,
};

interface WordedIssue {
  path: PropertyKey[];
  message: string;
}

export function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** Says what the first issue's part of a value takes. Later issues of that part are alternatives. */
export function describeIssues([first, ...others]: WordedIssue[]): string {
  if (!first) return `${TAKES}no such value.`;
  if (!first.message.startsWith(TAKES)) return sentence(first.message);
  const taken = [first, ...others]
    .filter(({ path, message }) => path.join() === first.path.join() && message.startsWith(TAKES))
    .map(({ message }) => message.slice(TAKES.length).replace(/\.$/, ''));
  const part = first.path
    .map((key) => (typeof key === 'number' ? `item ${key + 1}` : String(key)))
    .reverse()
    .join(' of ');
  return `${part ? `For ${part}, it takes ` : TAKES}${[...new Set(taken)].join(', or ')}.`;
}
