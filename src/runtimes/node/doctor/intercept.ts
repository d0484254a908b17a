import type { Observer } from '../../../play/observer.js';
import type { Runtime } from '../../runtime.js';
import type { HookSession } from '../hook-session.js';
import { type ModuleLoader, nodeRuntimeFor } from '../loaded-game.js';
import type { createInterceptors, InterceptedCalls, InterceptSettings } from './interceptors.js';

/** Intercepts the game's calls to built-ins. That code is imported late, since few workers need it. */
export function intercept(
  settings: InterceptSettings,
  _channel: unknown,
  { runtime, seed }: { runtime: Runtime; seed: number },
): Observer<InterceptedCalls | undefined> & ModuleLoader {
  const loaded = nodeRuntimeFor('Intercepting built-ins', runtime);
  let interceptors: ReturnType<typeof createInterceptors> | undefined;
  let world: unknown;
  return {
    async loadModules() {
      interceptors = (await import('./interceptors.js')).createInterceptors(loaded, settings, seed);
      await interceptors.load();
    },
    onEnd(run) {
      ({ world } = run.session as HookSession);
    },
    result: () => interceptors?.remove(world),
  };
}
