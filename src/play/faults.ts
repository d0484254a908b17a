import type { Ending, Fault } from '../formats/run-record.js';
import type { Hook } from '../game/hooks.js';
import { describeValue, isObject } from '../state/json.js';
import { ContractError } from './hook-results.js';

export interface StackFrame {
  name: string;
  /** A site is written as `file:line:column`. */
  site: string;
}

/** The runtime explains an error, since only it has the source map and the build's files. */
export interface Explanation {
  /** These are the game's own frames, innermost first. */
  frames: StackFrame[];
  advice?: string;
  /** The game is a program that has no hooks to name. */
  hasNoHooks?: boolean;
}

/** One call into the game. */
export interface HookCall {
  hook: Hook;
  tick: number;
}

/** A fault that the game met in another process. Its message is whole. */
export class SessionFault extends ContractError {
  readonly kind: Fault['kind'];

  constructor(kind: Fault['kind'], message: string, stack = '') {
    super(message);
    this.kind = kind;
    this.stack = stack;
  }
}

/** The user stopped the run while its game, in another process, did not answer. */
export class SessionStopped extends Error {}

interface Explainer {
  explain(error: unknown): Explanation;
  relativize(message: string): string;
}

const MAX_FRAMES = 10;
const MAX_MESSAGE = 2000;

export function describeError(error: unknown): string {
  if (error instanceof ContractError) return error.message;
  if (isObject(error) && typeof error.message === 'string') {
    return `${error.name ?? 'Error'}: ${error.message}`.slice(0, MAX_MESSAGE);
  }
  return `threw ${typeof error === 'string' ? error.slice(0, MAX_MESSAGE) : describeValue(error)}`;
}

/** The innermost frame in the user's own files says more than one deep in a library. */
export function ownFrame(frames: StackFrame[]): StackFrame | undefined {
  return frames.find((frame) => !/(node_modules|site-packages)\//.test(frame.site)) ?? frames[0];
}

export function formatStack({ frames, advice }: Explanation): string {
  const own = ownFrame(frames);
  const shown = frames.filter((frame, index) => index < MAX_FRAMES || frame === own);
  const lines = shown.map(({ name, site }) => `\n    at ${name ? `${name} (${site})` : site}`);
  return (advice ? `\n${advice}` : '') + lines.join('');
}

/** An error's message, with its stack in the game's source. */
export function describeWithStack(source: Explainer, error: unknown): string {
  return source.relativize(describeError(error)) + formatStack(source.explain(error));
}

/** Gives the ending of a run whose session threw this in that call. */
export function errorEnding(source: Explainer, error: unknown, call: HookCall): Ending {
  const kind = error instanceof SessionFault ? error.kind : 'error';
  return faultEnding(kind, source.relativize(describeError(error)), call, source.explain(error));
}

export function faultEnding(
  kind: Fault['kind'],
  message: string,
  { hook, tick }: HookCall,
  explanation: Explanation = { frames: [] },
): Ending {
  const frame = ownFrame(explanation.frames);
  const fault: Fault = { hook, tick, site: frame?.site ?? null, kind, message };
  const call = hook === 'background' ? 'a callback that no hook waited for' : `${hook}()`;
  const stack = formatStack(explanation);
  if (kind === 'invariant') {
    const reason = `invariant "${message}" is false at tick ${tick}`;
    return { verdict: 'invariant_failed', reason, fault };
  }
  if (kind === 'hang') {
    const subject = explanation.hasNoHooks ? ':' : ` in ${frame?.name || hook}: ${call}`;
    const reason = `hung at tick ${tick}${subject} ${message}${stack}`;
    return { verdict: 'hung', reason, fault };
  }
  const where = explanation.hasNoHooks || message.startsWith(`${hook}(`) ? '' : ` in ${call}`;
  return {
    verdict: kind === 'error' && hook === 'create' ? 'setup_failed' : 'crashed',
    reason: `at tick ${tick}${where}: ${message}${stack}`,
    fault,
  };
}

/** Sites are not compared, since lines may have moved. Memory runs out at no exact tick. */
export function sameFault(a: Fault | undefined, b: Fault | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.kind !== b.kind) return false;
  if (a.kind === 'memory') return true;
  return a.hook === b.hook && a.tick === b.tick && (a.kind === 'hang' || a.message === b.message);
}
