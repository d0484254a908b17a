// Calls the hooks that read a world, and holds their results to the contract.
import type { Agent, Game, Status } from '../../game/contract.js';
import type { Random } from '../../game/random.js';
import { HOOK } from '../../play/call-state.js';
import { checkAgents } from '../../play/check-agents.js';
import { checkStatus, copyInputs, copyResult, wrongResult } from '../../play/hook-results.js';
import type { CheckedTerrain, FaultSource, WorldReader } from '../../play/session.js';
import type { Json } from '../../state/json.js';

/** The parts of a session that reading needs. */
interface Readable {
  readonly adapter: Game;
  readonly world: unknown;
  readonly tick: number;
  readonly faults: FaultSource;
  enter(hook: number): void;
}

export class HookReader implements WorldReader {
  private readonly session: Readable;
  private readonly adapter: Game;
  private readonly invariants: { name: string; check(world: unknown): unknown }[];

  constructor(session: Readable) {
    this.session = session;
    this.adapter = session.adapter;
    this.invariants = Object.entries(this.adapter.invariants ?? {}).map(([name, check]) => ({
      name,
      check,
    }));
  }

  status(): Status {
    return checkStatus(this.adapter.status(this.worldFor(HOOK.status), this.session.tick));
  }

  brokenInvariant(): string | undefined {
    for (const { name, check } of this.invariants) {
      const holds = check(this.worldFor(HOOK.invariants));
      if (holds === false) return name;
      if (holds !== true) throw wrongResult(`invariants.${name}()`, holds, 'true or false');
    }
    return undefined;
  }

  state(hook: 'save' | 'fingerprint'): unknown {
    const state = this.adapter[hook]?.(this.worldFor(HOOK[hook]));
    this.session.faults.calls.beginEncoding();
    return state;
  }

  metrics(): unknown {
    return this.adapter.metrics ? this.adapter.metrics(this.worldFor(HOOK.metrics)) : {};
  }

  agents(): Agent[] {
    return this.adapter.agents ? checkAgents(this.adapter.agents(this.worldFor(HOOK.agents))) : [];
  }

  uncheckedAgents(): Iterable<unknown> {
    return this.adapter.agents?.(this.worldFor(HOOK.agents)) ?? [];
  }

  zones(): string[] {
    const zones: unknown = this.adapter.zones ? this.adapter.zones(this.worldFor(HOOK.zones)) : [];
    if (Array.isArray(zones) && zones.every((zone) => typeof zone === 'string')) return zones;
    throw wrongResult('zones()', zones, 'a list of names');
  }

  terrain(zone: string): CheckedTerrain | undefined {
    const terrain = this.adapter.terrain?.(this.worldFor(HOOK.terrain), zone);
    if (terrain === undefined || terrain === null) return undefined;
    const { width, height, blocked, colors } = terrain;
    const sized = [width, height].every((size) => Number.isInteger(size) && size >= 0);
    if (!sized || typeof terrain.tileAt !== 'function' || !Array.isArray(blocked ?? [])) {
      const expected = '{ width, height, tileAt(x, y) }, with any `blocked` as a list';
      throw wrongResult('terrain()', terrain, expected);
    }
    const origin = terrain.origin ?? [0, 0];
    if (!Array.isArray(origin) || origin.length !== 2 || ![...origin].every(Number.isSafeInteger)) {
      throw wrongResult('terrain().origin', origin, 'the first tile, as whole numbers [x, y]');
    }
    const [left, top] = origin;
    const tileAt = (x: number, y: number) => {
      if (x < left || y < top || x >= left + width || y >= top + height) return undefined;
      this.session.enter(HOOK.terrain);
      const kind: unknown = terrain.tileAt(x, y);
      if (typeof kind === 'string') return kind;
      throw wrongResult(`terrain().tileAt(${x}, ${y})`, kind, "the tile's kind, as text");
    };
    return { width, height, origin: [left, top], blocked, colors, tileAt };
  }

  diagnostics(): Json {
    const found = this.adapter.diagnostics?.(this.worldFor(HOOK.diagnostics)) ?? null;
    return copyResult(found, 'diagnostics() returned', 'diagnostics');
  }

  /** This and `place` choose inputs, so their faults and their timers are a bot's. */
  moves(random: Random): Json[] {
    const moves = this.adapter.moves ? this.adapter.moves(this.worldFor(HOOK.bot), random) : [];
    return copyInputs(moves, 'moves() returned');
  }

  place(): Json {
    const place = this.adapter.place?.(this.worldFor(HOOK.bot)) ?? null;
    return copyResult(place, 'place() returned', 'place');
  }

  /** Marks the start of a call of this hook, and gives the world to pass to it. */
  private worldFor(hook: number): unknown {
    this.session.enter(hook);
    return this.session.world;
  }
}
