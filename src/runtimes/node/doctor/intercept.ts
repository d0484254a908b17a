import type { Observer } from '../../../play/observer.js';
import type { HookSession } from '../hook-session.js';
import type { LoadedGame, ModuleLoader } from '../loaded-game.js';
import type { Spied, SpySettings } from './exam.js';
import type { Spies } from './interceptors.js';

/** Watches the game's calls to the engine, from before its modules are evaluated. */
export function spy(
  settings: SpySettings,
  _channel: unknown,
  { loaded, seed }: { loaded: LoadedGame; seed: number },
): Observer<Spied | undefined> & ModuleLoader {
  let spies: Spies | undefined;
  let world: unknown;
  return {
    async loadModules() {
      spies = new (await import('./interceptors.js')).Spies(loaded, settings, seed);
      await spies.load();
    },
    onEnd(run) {
      ({ world } = run.session as HookSession);
    },
    result: () => spies?.remove(world),
  };
}
