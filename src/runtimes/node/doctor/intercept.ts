import type { Observer } from '../../../play/observer.js';
import type { HookSession } from '../hook-session.js';
import type { LoadedGame, ModuleLoader } from '../loaded-game.js';
import type { createInterceptors, InterceptedCalls, InterceptSettings } from './interceptors.js';

/** Intercepts the game's calls to built-ins. That code is imported late, since few workers need it. */
export function intercept(
  settings: InterceptSettings,
  _channel: unknown,
  { loaded, seed }: { loaded: LoadedGame; seed: number },
): Observer<InterceptedCalls | undefined> & ModuleLoader {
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
