// The view of a plan, a comparison and a sweep have these parts in common.

import type { Started } from '../formats/plan-record.js';
import type { ResultContext } from '../jobs/history/result-context.js';
import { duration } from './format-value.js';
import { originOf } from './origin.js';
import { repeatWords } from './repeat-command.js';
import type { Charts, Remark, ResultView } from './result-view.js';
import { type Result, statusOf } from './status.js';

export type ViewContext = ResultContext & Charts;

type Facts = Record<string, string | false | null | undefined>;

export function frameOf(kind: string, result: Result, context: ViewContext, own: Facts) {
  const { id, game, scenario, warnings, startedAt, durationMs, node } = result;
  const facts: Facts = {
    [kind]: id,
    ...own,
    Node: node,
    Started: startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    Took: durationMs > 0 && duration(durationMs),
  };
  return {
    title: `${game} ${scenario}`,
    status: statusOf(result),
    details: [],
    warnings,
    origin: originOf(result, context.origin),
    facts: Object.entries(facts).flatMap(([name, value]): ResultView['facts'] =>
      value ? [[name, value]] : [],
    ),
  } satisfies Partial<ResultView>;
}

/** `soFar` reads like "3 of 10 runs finished". */
export function progressOf({ state, id }: Started, soFar: string, resume = id): Remark | undefined {
  if (state === 'completed') return undefined;
  if (state === 'running') return { text: `Still running: ${soFar}.` };
  return { text: `Interrupted: ${soFar}, and are kept. Go on`, words: ['plan', 'resume', resume] };
}

export const playedIn = ({ durationMs }: Started) =>
  durationMs > 0 ? `, played in ${duration(durationMs)}` : '';

/** A command that plays today's code must name the result's game, where the project's is another. */
export const onItsGame = (words: string[], { game }: ViewContext) =>
  game === undefined ? words : [...words, '--game', game];

export function repeatStep(result: Result, context: ViewContext): Remark[] {
  const words = repeatWords(result, context.set?.comparisons);
  return words ? [{ text: 'Repeat it', words: onItsGame(words, context) }] : [];
}
