/** The game's `ignore` paths form a tree, so that a walk over a state descends it in step. */
export interface Ignore {
  /** A path ends here, so the value is left out. */
  readonly whole: boolean;
  readonly named: ReadonlyMap<string, Ignore>;
  readonly any: Ignore | undefined;
}

export function compileIgnore(paths: readonly string[] = []): Ignore | undefined {
  return compile(paths.map((path) => path.split('.')));
}

export function descend(ignore: Ignore | undefined, key: string | number): Ignore | undefined {
  return ignore && (ignore.named.get(String(key)) ?? ignore.any);
}

function compile(paths: string[][]): Ignore | undefined {
  if (paths.length === 0) return undefined;
  const below = (key: string) =>
    compile(paths.filter(([head]) => head === key || head === '*').map((path) => path.slice(1)));
  const named = new Map<string, Ignore>();
  for (const [head] of paths) {
    if (head !== undefined && head !== '*') named.set(head, below(head) as Ignore);
  }
  return { whole: paths.some((path) => path.length === 0), named, any: below('*') };
}
