// esbuild keeps a function's name by redefining it whenever the function is made, which can take a
// third of a tick that makes closures. Here the language names them instead, at no cost. Every edit
// keeps its length, so that the source map holds.
import jsTokens from 'js-tokens';
import { applyEdits, type Edit } from './edits.js';

const HELPER = '__name';
const WRAPPER = `/* @__PURE__ */ ${HELPER}(`;
const LAST_ARGUMENT = /, "([A-Za-z_$][\w$]*)"$/;
const FUNCTION = /^(?:async )?function\*? ?([^(]*)\(/;
/** This much of a call's arguments is enough to hold a name. */
const NAME_CHARS = 100;

/** `arrow` says that the pair holds a `=>` that no inner pair does. */
interface Parentheses {
  open: number;
  close: number;
  arrow: boolean;
}

const overwrite = (at: number, text: string): Edit => ({ at, length: text.length, text });

export function nameNatively(code: string): string {
  return applyEdits(
    code,
    helperCalls(code).flatMap((call) => editsFor(code, call)),
  );
}

/** None where the tokenizer loses its way, since the code is right as it is. */
function helperCalls(code: string): Parentheses[] {
  const calls: Parentheses[] = [];
  const pairs: Parentheses[] = [];
  let at = 0;
  try {
    for (const token of jsTokens(code)) {
      if (token.type === 'Invalid' || ('closed' in token && !token.closed)) return [];
      const pair = pairs.at(-1);
      if (token.value === '(') pairs.push({ open: at, close: at, arrow: false });
      else if (token.value === '=>' && pair) pair.arrow = true;
      else if (token.value === ')') {
        if (!pair) return [];
        pairs.pop();
        if (code.endsWith(` ${HELPER}`, pair.open) || code.endsWith(`\n${HELPER}`, pair.open))
          calls.push({ ...pair, close: at });
      }
      at += token.value.length;
    }
  } catch (error) {
    // A literal with millions of escapes is too much for its patterns.
    if (error instanceof RangeError) return [];
    throw error;
  }
  return pairs.length === 0 ? calls : [];
}

function editsFor(code: string, { open, close, arrow }: Parentheses): Edit[] {
  const inside = code.slice(open + 1, close);
  const [tail, name] = LAST_ARGUMENT.exec(inside.slice(-NAME_CHARS)) ?? [];
  if (!tail || name === '__proto__') return [];
  const dropHelper = overwrite(open - HELPER.length, ' '.repeat(HELPER.length));
  const endWith = (text: string) => overwrite(close - tail.length, text.padEnd(tail.length));
  const ownName = FUNCTION.exec(inside.slice(0, NAME_CHARS))?.[1];
  // The declaration or expression has the name already.
  if (inside === name + tail || ownName === name) return [dropHelper, endWith('')];
  const nameless = ownName === undefined ? arrow && !/^class\b/.test(inside) : ownName === '';
  const start = `({${name}:`;
  if (!nameless || !code.endsWith(WRAPPER, open + 1) || start.length > WRAPPER.length) return [];
  // A function takes the name of the property that it is written in.
  return [
    overwrite(open + 1 - WRAPPER.length, start.padStart(WRAPPER.length)),
    endWith(`}.${name}`),
  ];
}
