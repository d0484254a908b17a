/** The files of zod are slow to evaluate, so each worker does so once. */
export const ZOD = /(^|[\\/])node_modules[\\/]zod[\\/]/;

/** This reads `external` as esbuild does: a package with its subpaths, or a pattern with one `*`. */
export function isExternal(name: string, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const [before = '', after] = pattern.split('*');
    if (after !== undefined) return name.startsWith(before) && name.endsWith(after);
    return name === pattern || name.startsWith(`${pattern}/`);
  });
}
