// Two kinds of load cannot be ordered from inside a page: `<script async>`, and `import()`.
// They are rewritten as the file is served, to text of the same length, so that stacks hold.
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { hashWord } from '../../../state/hash.js';
import { PAGE_GLOBAL } from '../page-link.js';
import type { SiteFile } from '../site.js';

const SCRIPT_TAG = /(<script\b(?:"[^"]*"|'[^']*'|[^"'>])*>)(.*?)(?=<\/script)/gis;
const ASYNC_ATTRIBUTE = /"[^"]*"|'[^']*'|(?<=\s)async(?=[\s=>/])/gi;

export function orderLoading({ path, type, body }: SiteFile, resourceType: string): Buffer {
  const isPage = resourceType === 'Document' && type.startsWith('text/html');
  if (!isPage && resourceType !== 'Script') return body;
  const encoding = type.includes('utf-8') ? 'utf8' : 'latin1';
  const text = body.toString(encoding);
  const rewritten = isPage
    ? text.replace(
        SCRIPT_TAG,
        (_, tag: string, code: string) => deferred(tag) + routeImports(code, path),
      )
    : routeImports(text, path);
  return Buffer.from(rewritten, encoding);
}

function deferred(tag: string): string {
  return tag.replace(ASYNC_ATTRIBUTE, (found) => (/^a/i.test(found) ? 'defer' : found));
}

/** The file gets a function of its own, since `import()` resolves a path against the file that calls it. */
function routeImports(code: string, path: string): string {
  const starts = /\bimport\s*\(/.test(code) ? importsIn(code) : [];
  if (starts.length === 0) return code;
  const name = `$${(hashWord(path) >>> 0).toString(36).padStart(5, '0').slice(-5)}`;
  const parts = [0, ...starts].map((start, index) =>
    code.slice(index === 0 ? 0 : start + name.length, starts[index]),
  );
  const call = `globalThis.${PAGE_GLOBAL}?.importInTurn(load,url)??load()`;
  const route = `function ${name}(url,options){var load=()=>import(url,options);return ${call}}`;
  // A line break would move the scripts that follow in a page, but a comment at the end needs one.
  return `${parts.join(name)}${/\/\/[^\n]*$/.test(code) ? '\n' : ''};${route}`;
}

function importsIn(code: string): number[] {
  for (const sourceType of ['module', 'script'] as const) {
    try {
      const starts: number[] = [];
      simple(parse(code, { ecmaVersion: 'latest', sourceType }), {
        ImportExpression: ({ start }) => starts.push(start),
      });
      return starts.sort((a, b) => a - b);
    } catch {
      // The browser reports a script that is neither.
    }
  }
  return [];
}
