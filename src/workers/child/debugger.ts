import { readFileSync } from 'node:fs';
import { open, Session, url, waitForDebugger } from 'node:inspector';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MAP_FILE } from '../../build/build.js';
import { send } from './channel.js';
import type { Realm } from './realm.js';

/** Where editors and chrome://inspect look first. */
const USUAL_PORT = 9229;

/** Waits for a debugger, then loads the game again with its source map. */
export async function attachDebugger(realm: Realm): Promise<void> {
  for (const port of [USUAL_PORT, 0]) if (!url()) open(port, '127.0.0.1');
  send('debugger', url() as string);
  waitForDebugger();
  const map = JSON.parse(readFileSync(join(realm.build.dir, MAP_FILE), 'utf8'));
  const root = pathToFileURL(`${realm.build.root}/`);
  map.sources = map.sources.map((source: string) => new URL(source, root).href);
  const data = Buffer.from(JSON.stringify(map)).toString('base64');
  realm.recompile(`\n//# sourceMappingURL=data:application/json;base64,${data}`);
  await realm.refresh();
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
