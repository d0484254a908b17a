import { readFileSync } from 'node:fs';
import { open, Session, url, waitForDebugger } from 'node:inspector';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MAP_FILE } from '../../formats/build.js';
import { send } from '../../workers/child/channel.js';
import type { LoadedGame } from './loaded-game.js';

/** Where editors and chrome://inspect look first. */
const USUAL_PORT = 9229;

/** Waits for a debugger, then loads the game again with its source map. */
export async function attachDebugger(loaded: LoadedGame): Promise<void> {
  for (const port of [USUAL_PORT, 0]) if (!url()) open(port, '127.0.0.1');
  send('debugger', url() as string);
  waitForDebugger();
  const map = JSON.parse(readFileSync(join(loaded.build.dir, MAP_FILE), 'utf8'));
  const root = pathToFileURL(`${loaded.build.root}/`);
  map.sources = map.sources.map((source: string) => new URL(source, root).href);
  const data = Buffer.from(JSON.stringify(map)).toString('base64');
  loaded.recompile(`\n//# sourceMappingURL=data:application/json;base64,${data}`);
  await loaded.refresh();
}

/** Pauses on the first line of the user's function, which a `debugger` statement here cannot. */
export function breakInside(target: unknown): () => void {
  const session = new Session();
  const slot = '__runbackBreakInside';
  Reflect.set(globalThis, slot, target);
  session.connect();
  session.post('Debugger.enable');
  // A session on its own thread answers at once.
  session.post('Runtime.evaluate', { expression: slot }, (_error, { result }) =>
    session.post('Debugger.setBreakpointOnFunctionCall', { objectId: result.objectId }),
  );
  Reflect.deleteProperty(globalThis, slot);
  return () => session.disconnect();
}
