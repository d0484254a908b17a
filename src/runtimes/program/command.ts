// What a program's `command` returns, and which files that may name. The build and the worker both go by this.
import { ContractError, wrongResult } from '../../play/hook-results.js';

const MAX_PATH = 1024;

/** A number passes for its text. */
export function checkCommand(command: unknown): string[] {
  const isWord = (it: unknown) => typeof it === 'string' || Number.isFinite(it);
  if (!Array.isArray(command) || !command[0] || ![...command].every(isWord)) {
    const expected = 'a list of text, such as ["./game", "--seed", "1"]. No shell reads it';
    throw wrongResult('command()', command, expected);
  }
  const words = command.map(String);
  if (words.some((it) => it.includes('\0')))
    throw new ContractError('command() returned a NUL character, which no argument can hold');
  return words;
}

/** Lists the words that may be paths. A program with no slash in its name is on PATH. */
export function pathsIn([program = '', ...args]: string[]): string[] {
  const words = args.map((it) => it.replace(/^--?[\w-]+=/, ''));
  return [...(/[\\/]/.test(program) ? [program] : []), ...words].filter(
    (it) => it !== '' && it.length < MAX_PATH && !it.includes('\n'),
  );
}

/** A tool in a dot folder or in node_modules, such as .venv/bin/python, works only where it was installed. */
export function isInstalled(path: string): boolean {
  return /(^|[\\/])(\.?venv|\.env|\.conda|\.pixi|node_modules)[\\/]/.test(path);
}
