import type { PlayOrder } from '../../remote/protocol.js';
import type { Connection } from './connection.js';
import type { LinkedAnswer } from './messages.js';

/** Gives the order that plays only these ticks of another. */
export function partOf(order: PlayOrder, fromTick: number, until: number): PlayOrder {
  const { log, readAt = {} } = order;
  const isDue = (_: unknown, index: number) => {
    const tick = log.ticks[index] as number;
    return tick >= fromTick && tick < until;
  };
  const reads = Object.entries(readAt).map(([hook, ticks]) => [
    hook,
    ticks.filter((tick) => tick > fromTick && tick <= until),
  ]);
  return {
    ...order,
    until,
    log: { ticks: log.ticks.filter(isDue), inputs: log.inputs.filter(isDue) },
    readAt: Object.fromEntries(reads),
  };
}

/**
 * Sends an order in parts, since a client may answer early. It stops at `until`, or where the
 * protocol ends an order. Each part is of `stride` ticks at most.
 */
export function* playThrough(
  connection: Connection,
  order: PlayOrder & { announce?: true },
  stride = Infinity,
): Generator<LinkedAnswer> {
  while (connection.tick < order.until) {
    const { tick } = connection;
    const answer = connection.send(partOf(order, tick, Math.min(order.until, tick + stride)));
    yield answer;
    if (answer.fault || connection.hadToEnd) return;
  }
}
