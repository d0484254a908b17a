// Reads what an HTML file refers to.
import { isUtf8 } from 'node:buffer';
import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import { markedEncoding } from '../../store/user-text.js';

type Element = DefaultTreeAdapterTypes.Element;

export interface HtmlScript {
  isModule: boolean;
  src: string | undefined;
  text: string;
  /** The whole element lies between these offsets of the page's text. */
  start: number;
  end: number;
  /** The script's own text begins at this offset. */
  textStart: number;
}

export interface Html {
  text: string;
  base: string | undefined;
  scripts: HtmlScript[];
  styles: string[];
  /** The page loads these URLs, other than as scripts. */
  resources: string[];
  /** These are the entries of its import maps, those of scopes too. */
  imports: [specifier: string, url: string][];
}

const RESOURCE_ATTRIBUTES = ['src', 'poster', 'data', 'srcset'];
const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script)?$/;

/** Decodes as a browser does with no word from the server. */
export function decodeText(bytes: Buffer): string {
  const unmarked = isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  return new TextDecoder(markedEncoding(bytes) ?? unmarked).decode(bytes);
}

export function readHtml(bytes: Buffer): Html {
  const text = decodeText(bytes);
  const html: Html = { text, base: undefined, scripts: [], styles: [], resources: [], imports: [] };
  // The list is a stack, since a page may nest deeper than calls can.
  const pending = parse(text, { sourceCodeLocationInfo: true }).childNodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!('tagName' in node)) continue;
    readElement(node, html);
    const { childNodes } = 'content' in node ? node.content : node;
    for (const child of childNodes.toReversed()) pending.push(child);
  }
  return html;
}

function readElement(element: Element, html: Html): void {
  const { tagName, attrs, childNodes, sourceCodeLocation: place } = element;
  const attribute = (name: string) => attrs.find((it) => it.name === name)?.value.trim();
  const text = () => childNodes.map((it) => ('value' in it ? it.value : '')).join('');
  const style = attribute('style');
  if (style?.includes('url(')) html.styles.push(`a { ${style} }`);
  if (tagName === 'base') html.base ??= attribute('href');
  else if (tagName === 'style') html.styles.push(text());
  else if (tagName === 'script') {
    const type = attribute('type')?.toLowerCase() ?? '';
    if (type === 'importmap') html.imports.push(...importsOf(text()));
    if (!place || (type !== 'module' && !CLASSIC_TYPE.test(type))) return;
    html.scripts.push({
      isModule: type === 'module',
      src: attribute('src'),
      text: text(),
      start: place.startOffset,
      end: place.endOffset,
      textStart: place.startTag?.endOffset ?? place.startOffset,
    });
  } else {
    for (const name of tagName === 'link' ? ['href'] : RESOURCE_ATTRIBUTES) {
      const value = attribute(name);
      if (value) html.resources.push(...(name === 'srcset' ? value.split(/[\s,]+/) : [value]));
    }
  }
}

function importsOf(text: string): Html['imports'] {
  try {
    const { imports = {}, scopes = {} } = JSON.parse(text);
    return [imports, ...Object.values(scopes)]
      .flatMap((table) => Object.entries(table))
      .filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  } catch {
    // The browser reports a broken import map when the page is played.
    return [];
  }
}

/** Gives the URLs that an import map may turn a specifier into. */
export function mappedImports({ imports }: Html, specifier: string): string[] {
  return imports.flatMap(([key, url]) => {
    if (key === specifier) return url;
    return key.endsWith('/') && specifier.startsWith(key) ? url + specifier.slice(key.length) : [];
  });
}
