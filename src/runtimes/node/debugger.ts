import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MAP_FILE } from '../../formats/build.js';
import type { Channel, Observer } from '../../play/observer.js';
import type { Runtime } from '../runtime.js';
import { type LoadedGame, type ModuleLoader, nodeRuntimeFor } from './loaded-game.js';

type Inspector = typeof import('node:inspector');

/** Editors and chrome://inspect look here first. */
const USUAL_PORT = 9229;

/** Sends the address to attach to, and waits for a debugger. `breakAt` pauses inside that call of `tick`. */
export function debug(
  { breakAt }: { breakAt?: number },
  channel: Channel<string>,
  { runtime }: { runtime: Runtime },
): Observer<undefined> & ModuleLoader {
  const loaded = nodeRuntimeFor(
    'The debugger',
    runtime,
    "Leave out --inspect and --break-at. `--log -` prints the game's log, and `replay --headed` shows a page.",
  );
  let inspector: Inspector;
  let clearBreakpoint: (() => void) | undefined;
  return {
    async loadModules() {
      inspector = await import('node:inspector');
      for (const port of [USUAL_PORT, 0]) if (!inspector.url()) inspector.open(port, '127.0.0.1');
      channel.send(inspector.url() as string);
      inspector.waitForDebugger();
      loaded.recompile(sourceMapComment(loaded));
      await loaded.refresh();
    },
    onInputs(tick) {
      clearBreakpoint?.();
      clearBreakpoint = tick === breakAt ? breakInside(inspector, loaded.game.tick) : undefined;
    },
  };
}

function sourceMapComment({ build }: LoadedGame): string {
  const map = JSON.parse(readFileSync(join(build.dir, MAP_FILE), 'utf8'));
  const root = pathToFileURL(`${build.root}/`);
  map.sources = map.sources.map((source: string) => new URL(source, root).href);
  const data = Buffer.from(JSON.stringify(map)).toString('base64');
  return `\n//# sourceMappingURL=data:application/json;base64,${data}`;
}

/** Pauses on the first line of the user's function, which a `debugger` statement here cannot. */
function breakInside({ Session }: Inspector, target: unknown): () => void {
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
