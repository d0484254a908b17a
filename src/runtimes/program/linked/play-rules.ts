// Holds a whole answer to the rules of its order, and what hooks gave to the contract.
import type { Status } from '../../../game/contract.js';
import type { Hook } from '../../../game/hooks.js';
import { ContractError, checkStatus, wrongResult } from '../../../play/hook-results.js';
import { AHEAD_HOOKS } from '../../../play/session.js';
import { TelemetryLog } from '../../../play/telemetry.js';
import { decode } from '../../../state/encode.js';
import { isObject, type Json } from '../../../state/json.js';
import { isJudgedAlike, type PlayOrder, type ReadOrder } from '../../remote/protocol.js';
import type { LinkedAnswer, LinkedEntry } from './messages.js';

/** Says whether the order had to end at its answer's tick. `status` is the one before the order. */
export function checkPlayed(
  { botFrom = Infinity, readAt = {} }: PlayOrder,
  answer: LinkedAnswer,
  from: { tick: number; status: Status },
): boolean {
  const { tick, journal, fault } = answer;
  if (tick === from.tick && !fault) throw new ContractError('it played no tick');
  let { status } = from;
  let hadToEnd = false;
  const made = { metrics: 0, save: 0 };
  for (const entry of journal) {
    if ('inputs' in entry && entry.tick < botFrom)
      throw new ContractError(`it lists inputs at tick ${entry.tick}, where the bot gave none`);
    if ('read' in entry && entry.tick === readAt[entry.read]?.[made[entry.read]])
      made[entry.read]++;
    const isStatus = 'status' in entry;
    if ('broken' in entry || (isStatus && !isJudgedAlike(status, Object(entry.status)))) {
      if (entry.tick < tick) {
        // A status that breaks the contract is the game's fault, and not the client's.
        if (cutAtWrongResult(answer)) return true;
        const cause = isStatus ? 'the status changed in kind' : 'an invariant broke';
        throw new ContractError(`it played on to tick ${tick}, although ${cause} at ${entry.tick}`);
      }
      hadToEnd = true;
    }
    if (isStatus) status = Object(entry.status);
  }
  for (const hook of AHEAD_HOOKS) {
    const missed = readAt[hook]?.[made[hook]] ?? Infinity;
    if (missed < tick || (missed === tick && !fault))
      throw new ContractError(
        `it lacks the read of ${hook} that readAt asks for at tick ${missed}`,
      );
  }
  return hadToEnd;
}

/** Gives the answer as far as the first result that breaks the contract, which is then its fault. */
export function cutAtWrongResult(answer: LinkedAnswer): LinkedAnswer | undefined {
  const { journal } = answer;
  let index = 0;
  try {
    for (; index < journal.length; index++) checkResult(journal[index] as LinkedEntry);
    return undefined;
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    const entry = journal[index] as LinkedEntry;
    const hook: Hook = 'status' in entry ? 'status' : 'read' in entry ? entry.read : 'tick';
    const fault = { hook, message: error.message };
    return { tick: entry.tick, journal: journal.slice(0, index), fault };
  }
}

const isSample = (value: unknown) => typeof value === 'number' || typeof value === 'boolean';

function checkResult(entry: LinkedEntry): void {
  if ('status' in entry) {
    const { status } = entry;
    checkStatus(typeof status?.progress === 'object' ? decode(status as Json) : status);
  } else if ('read' in entry && entry.read === 'metrics') {
    const metrics = entry.value;
    if (!isObject(metrics) || !Object.values(metrics).every(isSample))
      new TelemetryLog().noteMetrics(decode(metrics), 0);
  } else if ('event' in entry && entry.event === 'milestone')
    new TelemetryLog().emit(0, entry.event, entry.data);
}

/** Gives the contract's complaint about a value that no later reader checks. */
export function wrongRead({ hook }: ReadOrder, value: Json = null): string | undefined {
  const isList = (it: unknown) => Array.isArray(it) && it.every((name) => typeof name === 'string');
  const complain = (expected: string) => wrongResult(`${hook}()`, value, expected).message;
  if (hook === 'moves' && !Array.isArray(value)) return complain('a list of inputs');
  if (hook === 'zones' && !isList(value)) return complain('a list of names');
  if (hook !== 'terrain' || value === null) return undefined;
  const { width, height, tiles, origin = [0, 0], blocked = [] } = Object(value);
  const fits =
    isList(tiles) &&
    isList(blocked) &&
    Array.isArray(origin) &&
    origin.length === 2 &&
    [width, height, ...origin].every(Number.isSafeInteger) &&
    tiles.length === width * height;
  return fits ? undefined : complain('{ width, height, tiles }, with a kind for each tile');
}
