// Groups the errors that a game logs by their message and site.
import { messagePattern, type Symptom } from '../../formats/symptom.js';
import type { Hook } from '../../game/hooks.js';
import { describeError, ownFrame } from '../faults.js';
import type { FaultSource } from '../session.js';
import { isAllowed } from './allow.js';

const MAX_MESSAGE = 200;
const MAX_STACKS = 200;
const MAX_SYMPTOMS = 10;
/** These hooks are called at ticks that depend on the machine, or on who is watching. */
const UNSTEADY_HOOKS: Hook[] = ['save', 'fingerprint', 'agents', 'zones', 'terrain'];

/** A call of `console.error`, or of any method of the console with an Error. */
export interface LoggedError {
  error: Error | undefined;
  text: string;
  /** This is the stack of the call itself. */
  callStack(): string;
}

interface Entry {
  tick: number;
  message: string;
  stack: string;
  count: number;
}

export class LoggedErrors {
  private readonly entries = new Map<string, Entry>();
  private readonly faults: FaultSource;
  private readonly allow: readonly string[];

  constructor(faults: FaultSource, allow: readonly string[]) {
    this.faults = faults;
    this.allow = allow;
  }

  add({ error, text, callStack }: LoggedError): void {
    const { hook, tick } = this.faults.calls;
    if (UNSTEADY_HOOKS.includes(hook)) return;
    const message = this.messageOf(error ? describeError(error) : text);
    if (isAllowed(this.allow, 'logged_error', message)) return;
    const stack = framesOf(String(error?.stack)) || framesOf(callStack());
    const key = messagePattern(message) + stack;
    const entry = this.entries.get(key);
    if (entry) entry.count++;
    else if (this.entries.size < MAX_STACKS)
      this.entries.set(key, { tick, message, stack, count: 1 });
  }

  /** Sites are found only now, since reading a source map within a hook could pass for a hang. */
  symptoms(): Symptom[] {
    const groups = new Map<string, Symptom & { count: number }>();
    for (const { tick, message, stack, count } of this.entries.values()) {
      const site = ownFrame(this.faults.explain({ stack }).frames)?.site ?? null;
      const key = `${site} ${messagePattern(message)}`;
      const group = groups.get(key) ?? { kind: 'logged_error', tick, message, site, count: 0 };
      group.count += count;
      groups.set(key, group);
    }
    // Many messages from one site must not crowd out another site's.
    const all = [...groups.values()];
    const isRepeat = (group: Symptom) => Number(all.find((it) => it.site === group.site) !== group);
    return all.toSorted((a, b) => isRepeat(a) - isRepeat(b)).slice(0, MAX_SYMPTOMS);
  }

  /** A stack in the text names this machine's files, so the message ends before it. */
  private messageOf(text: string): string {
    const [head = ''] = text.slice(0, 10 * MAX_MESSAGE).split(/\n +at /, 1);
    const line = this.faults.relativize(head).replace(/\s+/g, ' ').trim();
    return line.slice(0, MAX_MESSAGE).trimEnd() || '(no message)';
  }
}

function framesOf(stack: string): string {
  const start = stack.indexOf('\n    at ');
  return start < 0 ? '' : stack.slice(start);
}
