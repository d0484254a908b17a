// Gives a bundle Vite's `import.meta.env`. A build travels to other machines, so it gets only the
// variables that its code can read.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { decodeUserText } from '../../store/user-text.js';

/** As in Vite, the last file wins. */
export const ENV_FILES = ['.env', '.env.local', '.env.production', '.env.production.local'];

const BUILT_IN = { MODE: 'production', PROD: true, DEV: false, SSR: false, BASE_URL: '/' };
/** esbuild gives the defined object this name. */
const ENV_OBJECT = 'define_import_meta_env_default';
const CONTEXT_CHARS = 1000;

/** Bundles with no variables, and again with those that the code turns out to read. */
export async function withViteEnv<T>(
  root: string,
  bundle: (defines: Record<string, string>) => Promise<T>,
  codeOf: (bundled: T) => string,
): Promise<T> {
  const bare = await bundle(definesOf([]));
  const files = ENV_FILES.map((name) => join(root, name)).filter((file) => existsSync(file));
  if (files.length === 0) return bare;
  const names = propertiesRead(codeOf(bare), ENV_OBJECT);
  if (names?.every((name) => !name.startsWith('VITE_'))) return bare;
  const variables = files.flatMap(variablesIn).filter(([name]) => names?.includes(name) ?? true);
  return variables.length === 0 ? bare : bundle(definesOf(variables));
}

export function variablesIn(file: string): [name: string, value: unknown][] {
  const variables = parseEnv(decodeUserText(readFileSync(file), file));
  return Object.entries(variables).filter(([name]) => name.startsWith('VITE_'));
}

function definesOf(variables: [string, unknown][]): Record<string, string> {
  return {
    // The value is fixed, or a library that reads it would play differently under a test runner.
    'process.env.NODE_ENV': '"production"',
    'import.meta.env': JSON.stringify({ ...BUILT_IN, ...Object.fromEntries(variables) }),
  };
}

/**
 * Names the properties of `object` that esbuild's output reads, also through another variable. It gives
 * `undefined` where the code may read any, as when it computes a name or passes the object on.
 */
function propertiesRead(code: string, object: string): string[] | undefined {
  const names: string[] = [];
  const variables = new Set([object]);
  // A Set's loop also visits what it adds.
  for (const variable of variables) {
    const uses = new RegExp(`(?<![\\w$]|[^.]\\.)${variable}(?![\\w$])`, 'g');
    for (const { index } of code.matchAll(uses)) {
      const before = code.slice(Math.max(0, index - CONTEXT_CHARS), index);
      const after = code.slice(index + variable.length, index + CONTEXT_CHARS);
      const property = /^\??\.(\w+)(?![\w(])|^(?:\?\.)?\["(\w+)"\]/.exec(after);
      const pattern = /\{([^{}[\].]*)\} = $/.exec(before)?.[1];
      const alias = /^\s*(?:var |let |const )?(\w+) = $/.exec(lastLine(before))?.[1];
      if (property) names.push((property[1] ?? property[2]) as string);
      else if (pattern && /^[;,]/.test(after)) names.push(...(pattern.match(/\w+/g) ?? []));
      else if (alias && after.startsWith(';')) variables.add(alias);
      else if (!readsNothing(lastLine(before), after)) return undefined;
    }
  }
  return names;
}

const lastLine = (text: string) => text.slice(text.lastIndexOf('\n') + 1);

/** A declaration, an assignment, a comment and a test for the object itself read no property. */
function readsNothing(before: string, after: string): boolean {
  if (/^(\??\.|\[)/.test(after)) return false;
  const isOwnKey = /^\s*$|[{,] $/.test(before) && after.startsWith(': ');
  return (
    isOwnKey || /^\s*(var [\w$, ]*$|\/\/ )|(typeof |!)$/.test(before) || /^ (=|\?|&&) /.test(after)
  );
}
