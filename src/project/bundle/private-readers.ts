// Only code inside a class can read its `#private` fields, so each class that has some is given a
// static block that registers a reader. The fields stay native, and the game sees no change.
import { type AnyNode, type ClassBody, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { fileError, messageOf } from '../../errors.js';
import { applyEdits, type Edit } from './edits.js';

/** esbuild starts a line with each field, and keeps those of a decorated class in WeakMaps. */
const MAY_HAVE_FIELDS = /^ +#[^\s(]+(?: =|;)|\b__privateAdd\d*\(this,/m;
const LOWERED_FIELD = /^__privateAdd\d*$/;

interface PrivateField {
  name: string;
  /** `test` is code that says whether `it` has the field, and `read` is code that reads it. */
  test: string;
  read: string;
}

/** Takes esbuild's output. Each block goes at the end of a line, so the source map holds. */
export function addPrivateReaders(code: string): string {
  if (!MAY_HAVE_FIELDS.test(code)) return code;
  const blocks: Edit[] = [];
  try {
    simple(parse(code, { ecmaVersion: 'latest' }), {
      ClassBody(body) {
        const fields = [...nativeFields(body), ...loweredFields(body)];
        if (fields.length > 0) blocks.push({ at: body.start + 1, text: readerBlock(fields) });
      },
    });
  } catch (error) {
    throw fileError(
      `The game does not build: its bundle cannot be searched for #private fields (${messageOf(error)}). ` +
        'List the package that holds this code in `bundle.external` in runback.config.ts.',
    );
  }
  return applyEdits(code, blocks);
}

function nativeFields({ body }: ClassBody): PrivateField[] {
  return body.flatMap((member) => {
    if (member.type !== 'PropertyDefinition' || member.static) return [];
    if (member.key.type !== 'PrivateIdentifier') return [];
    const name = `#${member.key.name}`;
    return { name, test: `${name} in it`, read: `it.${name}` };
  });
}

/** Finds each `__privateAdd(this, _hp, 100)` of the constructor. */
function loweredFields({ body }: ClassBody): PrivateField[] {
  const maps = body
    .flatMap((member) =>
      member.type === 'MethodDefinition' && member.kind === 'constructor'
        ? member.value.body.body
        : [],
    )
    .flatMap((statement) =>
      statement.type === 'ExpressionStatement' ? (mapAddedTo(statement.expression) ?? []) : [],
    );
  // A WeakSet of instances stands for the private methods.
  const fieldMaps = maps.filter((map) => !/_instances\d*$/.test(map));
  // esbuild numbers a name that the bundle has twice, and that number changes with other files.
  const stemOf = (map: string) => map.replace(/^_|\d+$/g, '');
  return fieldMaps.map((map) => {
    const alike = fieldMaps.filter((other) => stemOf(other) === stemOf(map));
    const name = `#${stemOf(map)}${alike.length > 1 ? alike.indexOf(map) + 1 : ''}`;
    return { name, test: `${map}.has(it)`, read: `${map}.get?.(it)` };
  });
}

function mapAddedTo(call: AnyNode): string | undefined {
  if (call.type !== 'CallExpression' || call.callee.type !== 'Identifier') return undefined;
  const [target, map] = call.arguments;
  const adds = LOWERED_FIELD.test(call.callee.name) && target?.type === 'ThisExpression';
  return adds && map?.type === 'Identifier' ? map.name : undefined;
}

/** An instance that has the last field has them all. */
function readerBlock(fields: PrivateField[]): string {
  const entries = fields.map(({ name, read }) => `${JSON.stringify(name)}: ${read}`).join(', ');
  const reader = `(it) => ${fields.at(-1)?.test} ? { ${entries} } : void 0`;
  return ` static { __runback.addPrivateReader(this.prototype, ${reader}); }`;
}
