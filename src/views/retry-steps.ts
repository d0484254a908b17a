import { isForeign } from '../formats/imported.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { onItsGame, type ViewContext } from './result-frame.js';
import type { Remark } from './result-view.js';

/** Offers a retry for each kind of symptom and of finding that a plan showed. */
export function retryKindSteps(plan: PlanRecord, context: ViewContext): Remark[] {
  if (isForeign(plan)) return [];
  const steps = (flag: string, groups: { kind: string }[] = []) =>
    [...new Set(groups.map(({ kind }) => kind))].map((kind) => ({
      text: `After a change, see if ${kind} is gone`,
      words: onItsGame(['retry', plan.id, flag, kind], context),
    }));
  return [...steps('--symptom', plan.symptoms), ...steps('--finding', plan.scan?.findings)];
}
