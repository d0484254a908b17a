/** An edit puts `text` at `at`, in place of `length` characters, if any. */
export interface Edit {
  at: number;
  length?: number;
  text: string;
}

/** Insertions at one place keep their order, and come before a replacement there. */
export function applyEdits(code: string, edits: Edit[]): string {
  const sorted = edits.toSorted((a, b) => a.at - b.at || (a.length ?? 0) - (b.length ?? 0));
  let [result, done] = ['', 0];
  for (const { at, length = 0, text } of sorted) {
    result += code.slice(done, at) + text;
    done = at + length;
  }
  return result + code.slice(done);
}
