// Makes evaluating a bundle again cheap. The engine must warm up a function that is made anew, so
// code that can hold no state is made once, and only the other statements run for each evaluation.
// Every edit keeps its length or lies at the end of a line, so that the source map holds.
import {
  type AnyNode,
  type ExpressionStatement,
  type FunctionExpression,
  type Program,
  parse,
  type Statement,
  type VariableDeclaration,
} from 'acorn';
import { recursive, simple } from 'acorn-walk';
import { ZOD } from '../../runtimes/node/package-patterns.js';
import { applyEdits, type Edit } from './edits.js';

/** A larger bundle is mostly data, which must be made again anyway, and its tree would fill memory. */
const MAX_CHARS = 8 << 20;
/** Each of these can reach a function without naming it. */
const REFLECTS = /(?<![.\w$])eval\(|arguments\.callee\b/;

/** `once` runs as the script is first called, `hoisted` first in each evaluation, and `step` in order. */
type Timing = 'once' | 'hoisted' | 'step';

/** Takes a bundle's script, and gives one that does the same each time that it is called. */
export function splitIntoSteps(code: string, modules: string[]): string {
  if (code.length > MAX_CHARS) return code;
  try {
    return split(code, new Set(modules));
  } catch (error) {
    // The script is right as it is, if its syntax is too new or too deeply nested for the parser.
    if (error instanceof SyntaxError || error instanceof RangeError) return code;
    throw error;
  }
}

function split(code: string, modules: Set<string>): string {
  const program = parse(code, { ecmaVersion: 'latest' });
  const { body } = (program.body[0] as ExpressionStatement).expression as FunctionExpression;
  const statements = body.body.filter((it) => !('directive' in it && it.directive));
  const stateless = REFLECTS.test(code) ? new Set<string>() : onlyCalled(program, statements);
  const edits: Edit[] = [];
  const variables = new Set<string>();
  const resets: string[] = [];
  let module: string | undefined;
  let end = (statements[0] as Statement).start;

  const timingOf = (statement: Statement): Timing => {
    // The first statement is the banner's, and esbuild's helpers follow it.
    if (statement === statements[0]) return 'step';
    // esbuild has every module start the one that holds a `define`, which is the game's.
    if (code.startsWith('init_define_', statement.start)) return 'step';
    if (module === undefined || ZOD.test(module)) return 'once';
    if (stateless.has(functionName(statement) ?? '')) return 'once';
    return statement.type === 'FunctionDeclaration' ? 'hoisted' : 'step';
  };

  edits.push({ at: end, text: 'var __runbackQueues = { hoisted: [], step: [] }; ' });
  for (const statement of statements) {
    const comments = code.slice(end, statement.start).matchAll(/^\/\/ (.+)$/gm);
    module =
      Array.from(comments, ([, name = '']) => name).findLast((it) => modules.has(it)) ?? module;
    const timing = timingOf(statement);
    if (timing !== 'once' && !isNaming(statement, stateless)) {
      const { before, awaits } = toAssignments(statement, edits, variables);
      const opening = `__runbackQueues.${timing}.push(${awaits ? 'async ' : ''}() => {${before}`;
      edits.push({ at: end, text: opening }, { at: statement.end, text: '});' });
    } else if (statement.type === 'VariableDeclaration') {
      // Some versions of zod refuse a schema's id the second time.
      const registry = /^var (globalRegistry\d*) =/.exec(
        code.slice(statement.start, statement.end),
      );
      if (registry) resets.push(`${registry[1]}.clear?.();`);
    }
    end = statement.end;
  }

  edits.push(
    {
      at: 0,
      length: body.start,
      text: '((define, evaluate) => (...args) => (evaluate ??= define(...args))(...args))(function (require, __runback) ',
    },
    { at: body.end - 1, text: evaluator([...variables], resets) },
  );
  return applyEdits(code, edits);
}

/** This code ends the script. Its names must not hide any of the game's. */
function evaluator(variables: string[], resets: string[]): string {
  return `var ${variables.join(', ')};
return async (...__runbackArguments) => {
  [require, __runback] = __runbackArguments;
  ${[...variables.map((name) => `${name} = void 0;`), ...resets].join(' ')}
  for (const hoisted of __runbackQueues.hoisted) hoisted();
  for (const step of __runbackQueues.step) { const waiting = step(); if (waiting) await waiting; }
};
`;
}

/** Finds the functions that are named only to be called, and so can hold no state. */
function onlyCalled(program: Program, statements: Statement[]): Set<string> {
  const uses = new Map<string, number>();
  const count = (node: AnyNode, by: number) => {
    if (node.type === 'Identifier') uses.set(node.name, (uses.get(node.name) ?? 0) + by);
  };
  simple(program, {
    Identifier: (node) => count(node, 1),
    Pattern: (node) => count(node, 1),
    CallExpression: ({ callee }) => count(callee, -1),
  });
  for (const statement of statements) {
    const named = namedBy(statement);
    if (named) count(named, -1);
  }
  // The one use that is left is the declaration.
  const names = statements.flatMap((statement) => functionName(statement) ?? []);
  return new Set(names.filter((name) => uses.get(name) === 1));
}

/** esbuild follows a function with `__name(f, "f")`, which may have been cut down to `(f)`. */
function namedBy(statement: Statement): AnyNode | undefined {
  if (statement.type !== 'ExpressionStatement') return undefined;
  const named = withoutNaming(statement.expression);
  return named.type === 'Identifier' ? named : undefined;
}

function isNaming(statement: Statement, names: Set<string>): boolean {
  const named = namedBy(statement);
  return named?.type === 'Identifier' && names.has(named.name);
}

/** Looks through `__name(value, "f")` and `({ f: value }.f)`. */
function withoutNaming(node: AnyNode): AnyNode {
  if (node.type === 'CallExpression' && node.callee.type === 'Identifier')
    return (node.callee.name === '__name' && node.arguments[0]) || node;
  if (node.type !== 'MemberExpression' || node.object.type !== 'ObjectExpression') return node;
  const [property, ...others] = node.object.properties;
  const isValue = property?.type === 'Property' && property.kind === 'init' && !property.computed;
  return isValue && !node.computed && others.length === 0 ? property.value : node;
}

/** Returns the name that a statement gives to a function, if that is all that it does. */
function functionName(statement: Statement): string | undefined {
  if (statement.type === 'FunctionDeclaration') return statement.id.name;
  if (statement.type !== 'VariableDeclaration' || statement.declarations.length > 1)
    return undefined;
  const { id, init } = statement.declarations[0] as VariableDeclaration['declarations'][0];
  const isFunction = init && withoutNaming(init).type.endsWith('FunctionExpression');
  // A function expression's own name would be a second way to reach it.
  const ownName = init && (withoutNaming(init) as FunctionExpression).id;
  return isFunction && !ownName && id.type === 'Identifier' ? id.name : undefined;
}

/**
 * Turns a statement's declarations into assignments to `variables`, which all steps share. `before`
 * goes in front of it.
 */
function toAssignments(statement: Statement, edits: Edit[], variables: Set<string>) {
  const blank = (at: number, length: number, text = '') =>
    edits.push({ at, length, text: text.padEnd(length) });
  if (statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration') {
    const { name, start } = statement.id;
    variables.add(name);
    // A function's body must see the shared variable, which other code may set.
    if (statement.type === 'FunctionDeclaration') blank(start, name.length);
    return { before: `${name} =`, awaits: false };
  }
  let awaits = false;
  const loopHeads = new Set<AnyNode | null | undefined>();
  simple(statement, {
    ForStatement: ({ init }) => loopHeads.add(init),
    ForInStatement: ({ left }) => loopHeads.add(left),
    ForOfStatement: ({ left }) => loopHeads.add(left),
  });
  recursive(statement, null, {
    Function() {},
    StaticBlock() {},
    AwaitExpression() {
      awaits = true;
    },
    ForOfStatement(node, _state, visit) {
      awaits ||= node.await;
      for (const part of [node.left, node.right, node.body]) visit(part, null);
    },
    VariableDeclaration(node, _state, visit) {
      if (node.kind === 'var' || node === statement) {
        // A statement cannot start with a brace, as `{ a } = b` does.
        blank(node.start, node.kind.length, loopHeads.has(node) ? '' : '0,');
        for (const { id } of node.declarations)
          for (const name of boundNames(id)) variables.add(name);
      }
      for (const declarator of node.declarations) visit(declarator, null);
    },
  });
  return { before: '', awaits };
}

function boundNames(pattern: AnyNode | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((it) => boundNames(it.type === 'Property' ? it.value : it));
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(pattern.left);
    case 'RestElement':
      return boundNames(pattern.argument);
    default:
      return [];
  }
}
