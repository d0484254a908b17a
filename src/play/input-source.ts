import type { InputLog } from '../formats/recording.js';
import type { Async } from '../game/contract.js';
import { cloneJson, type Json } from '../state/json.js';
import type { GameSession } from './session.js';

/** Gives the inputs for a session's tick. It is asked once for each tick, in order. */
export type InputSource = (session: GameSession) => Async<Json[]>;

/** The inputs of this log, or the bot's if there is none, and from the tick `botFrom` on. */
export function inputSourceOf(log: InputLog | undefined, botFrom?: number): InputSource {
  if (!log) return (session) => session.askBot();
  const logged = loggedInputs(log);
  if (botFrom === undefined) return logged;
  // The bot is asked all along, since it may remember what it has seen.
  return (session) => {
    const choose = (own: Json[]) => (session.tick < botFrom ? logged(session) : own);
    const answer = session.askBot();
    return Array.isArray(answer) ? choose(answer) : answer.then(choose);
  };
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
