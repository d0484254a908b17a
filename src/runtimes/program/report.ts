// Finds the report in a program's line, and holds it to the contract.
import type { Status } from '../../game/contract.js';
import { didYouMean } from '../../game/nearest.js';
import type { Report } from '../../game/program-contract.js';
import { ContractError, checkStatus } from '../../play/hook-results.js';
import { TelemetryLog } from '../../play/telemetry.js';
import { describeValue, isObject } from '../../state/json.js';
import type { Line } from './program-process.js';

const MARK = '@runback';
const STATUS_KEYS = ['outcome', 'reason', 'progress', 'state', 'wiped', 'paused', 'stalled'];
const KEYS = ['tick', ...STATUS_KEYS, 'events', 'metrics', 'agents', 'save', 'invariant'];
/** This finds a string, or a number that JSON lacks as Python, C or Godot prints it. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\b(?:nan|inf(?:inity)?)\b/gi;
const NAN_MARK = '\u{f0000}NaN';

export type CheckedReport = Omit<Report, keyof Status> & { status: Status };

/** Gives the JSON after a line's mark, or `undefined` for a line of the log. */
export function markedValue({ text, source, unfinished }: Line): unknown {
  const at = text.indexOf(MARK);
  if (at < 0) return undefined;
  const isFirst = text.slice(0, at).trim() === '';
  const json = text.slice(at + MARK.length);
  // A print with no line end may come before a report, and a stack may quote the code that prints one.
  if (isFirst ? /^[^\s{]/.test(json) : source === 'stderr' || !/^\s*\{/.test(json))
    return undefined;
  try {
    return parseWithNonFinite(json);
  } catch {
    if (unfinished || !isFirst) return undefined;
    throw new ContractError(`what follows ${MARK} is not JSON on one line`);
  }
}

function parseWithNonFinite(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    const mended = json.replace(STRING_OR_NON_FINITE, (token) => {
      if (token.startsWith('"')) return token;
      return /nan/i.test(token) ? `"${NAN_MARK}"` : token.replace(/\w+/, '1e999');
    });
    return JSON.parse(mended, (_, value) => (value === NAN_MARK ? Number.NaN : value));
  }
}

/** Throws a `ContractError` that says what is wrong. A null stands for a key that is left out. */
export function checkReport(value: unknown, lastTick: number): CheckedReport {
  if (!isObject(value) || value instanceof Promise)
    throw wrong('a report', 'an object such as {"tick":1}', value);
  for (const key in value) {
    if (!KEYS.includes(key))
      throw new ContractError(`"${key}" is no key of a report. ${didYouMean(key, KEYS)}`.trim());
  }
  const given = Object.entries(value).filter(([, it]) => it !== null && it !== undefined);
  const { tick, events, metrics, agents, save, invariant, ...status } = Object.fromEntries(given);
  if (typeof tick !== 'number' || !Number.isSafeInteger(tick) || tick < 0)
    throw wrong('tick', 'a whole number, 0 or more', tick);
  if (tick < lastTick)
    throw new ContractError(`its tick goes backward, from ${lastTick} to ${tick}`);
  if (invariant !== undefined && typeof invariant !== 'string')
    throw wrong('invariant', 'the name of the one that is false', invariant);
  if (agents !== undefined && !(Array.isArray(agents) && agents.every(isAgent)))
    throw wrong('agents', 'a list of { id, x, y }', agents);
  if (events !== undefined && !(Array.isArray(events) && events.every(isEvent)))
    throw wrong('events', 'a list of { type, data }', events);
  try {
    checkStatus(status);
    if (metrics !== undefined || events) checkTelemetry(metrics, events);
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    throw new ContractError(error.message.replace(/^(\w+\(\)) (returned|emitted)/, 'it has'));
  }
  return { tick, events, metrics, agents, save, invariant, status } as CheckedReport;
}

function checkTelemetry(metrics: unknown, events: Report['events'] = []): void {
  if (metrics !== undefined && !isObject(metrics))
    throw wrong('metrics', 'an object of numbers and booleans', metrics);
  const log = new TelemetryLog();
  log.noteMetrics(metrics ?? {}, 0);
  for (const { type, data } of events) log.emit(0, type, data);
}

const isEvent = (it: unknown) => isObject(it) && typeof it.type === 'string';

/** A position that is NaN passes, since it is a symptom. */
const isAgent = (it: unknown) =>
  isObject(it) && it.id !== undefined && typeof it.x === 'number' && typeof it.y === 'number';

function wrong(what: string, expected: string, value: unknown): ContractError {
  return new ContractError(`${what} must be ${expected}, not ${describeValue(value)}`);
}
