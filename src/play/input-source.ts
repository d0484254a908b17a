import type { InputLog } from '../formats/recording.js';
import type { Async } from '../game/contract.js';
import { cloneJson, type Json } from '../state/json.js';
import type { GameSession, InputPlan } from './session.js';

export interface InputSource {
  /** Gives the inputs for a session's tick. It is asked once for each tick, in order. */
  next(session: GameSession): Async<Json[]>;
  /** Says ahead of time what `next` will give from `fromTick` until before `untilTick`. */
  ahead(fromTick: number, untilTick: number): InputPlan;
}

/** The inputs of this log, or the bot's if there is none, and from the tick `botFrom` on. */
export function inputSourceOf(log: InputLog | undefined, botFrom?: number): InputSource {
  if (!log) {
    return {
      next: (session) => session.askBot(),
      ahead: () => ({ log: { ticks: [], inputs: [] }, botFrom: 0 }),
    };
  }
  const logged = loggedInputs(log);
  let first = 0;
  const ahead = (fromTick: number, untilTick: number): InputPlan => {
    const endTick = Math.min(untilTick, botFrom ?? Infinity);
    while ((log.ticks[first] ?? Infinity) < fromTick) first++;
    let end = first;
    while ((log.ticks[end] ?? Infinity) < endTick) end++;
    const part = { ticks: log.ticks.slice(first, end), inputs: log.inputs.slice(first, end) };
    return { log: part, botFrom };
  };
  if (botFrom === undefined) return { next: logged, ahead };
  // The bot is asked all along, since it may remember what it has seen.
  const next = (session: GameSession) => {
    const choose = (own: Json[]) => (session.tick < botFrom ? logged(session) : own);
    const answer = session.askBot();
    return Array.isArray(answer) ? choose(answer) : answer.then(choose);
  };
  return { next, ahead };
}

export function loggedInputs(log: InputLog): (at: { tick: number }) => Json[] {
  let next = 0;
  return ({ tick }) => {
    const inputs: Json[] = [];
    for (; next < log.ticks.length && (log.ticks[next] as number) <= tick; next++) {
      // The game may change what it is handed, so it gets copies.
      if (log.ticks[next] === tick) inputs.push(cloneJson(log.inputs[next] as Json));
    }
    return inputs;
  };
}
