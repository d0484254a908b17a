import { distance } from 'fastest-levenshtein';

/** Letter case is ignored, but an exact match wins. */
export function matchName(typed: string, candidates: readonly string[]): string | undefined {
  if (candidates.includes(typed)) return typed;
  return candidates.find((candidate) => candidate.toLowerCase() === typed.toLowerCase());
}

export function nearest(typed: string, candidates: readonly string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 200);
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of candidates) {
    const name = candidate.toLowerCase();
    // Half a word is nearer to the whole than its length suggests: "overall" for "overallTimeoutS".
    const cost = word.length > 2 && name.includes(word) ? 0.5 : distance(word, name);
    if (!best || cost < best.cost) best = { candidate, cost };
  }
  return best?.candidate;
}

export function didYouMean(typed: string, candidates: readonly string[]): string {
  const found = nearest(typed, candidates);
  return found === undefined ? '' : `Did you mean "${found}"?`;
}
