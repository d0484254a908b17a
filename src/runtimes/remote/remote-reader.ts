// Reads a world that lives in another process.
import type { Agent, Status } from '../../game/contract.js';
import type { Random } from '../../game/random.js';
import { HOOK } from '../../play/call-state.js';
import { checkAgents } from '../../play/check-agents.js';
import type {
  AheadHook,
  CheckedTerrain,
  FaultSource,
  GameInfo,
  WorldReader,
} from '../../play/session.js';
import { decode, decodeWithPrivate } from '../../state/encode.js';
import type { Json } from '../../state/json.js';
import type { JudgingHook, ReadOrder, TerrainValue } from './protocol.js';

/** The parts of a session that reading needs. */
interface Readable {
  readonly game: GameInfo;
  readonly faults: FaultSource;
  readonly status: Status;
  readonly broken: string | undefined;
  readonly tick: number;
  readonly aheadReads: Partial<Record<AheadHook, { tick: number; value: Json }>>;
  raiseFaultOf(hook: JudgingHook): void;
  ask(order: ReadOrder): Json;
}

export class RemoteReader implements WorldReader {
  private readonly session: Readable;

  constructor(session: Readable) {
    this.session = session;
  }

  status(): Status {
    this.session.raiseFaultOf('status');
    return this.session.status;
  }

  brokenInvariant(): string | undefined {
    this.session.raiseFaultOf('invariants');
    return this.session.broken;
  }

  state(hook: 'save' | 'fingerprint'): unknown {
    const made = hook === 'save' ? this.readAhead(hook) : undefined;
    const encoded = made ? made.value : this.session.ask({ order: 'read', hook });
    this.session.faults.calls.beginEncoding();
    return decodeWithPrivate(encoded);
  }

  metrics(): unknown {
    const made = this.readAhead('metrics');
    return decode(made ? made.value : (this.ask('metrics') ?? {}));
  }

  agents(): Agent[] {
    return checkAgents(this.uncheckedAgents());
  }

  uncheckedAgents(): Iterable<unknown> {
    return decode(this.ask('agents') ?? []) as unknown[];
  }

  zones(): string[] {
    return (this.ask('zones') ?? []) as string[];
  }

  terrain(zone: string): CheckedTerrain | undefined {
    const terrain = this.ask('terrain', { zone }) as TerrainValue | null;
    if (!terrain) return undefined;
    const { tiles, width, height, origin = [0, 0], blocked, colors } = terrain;
    const [left, top] = origin;
    const tileAt = (x: number, y: number) =>
      x < left || y < top || x >= left + width || y >= top + height
        ? undefined
        : tiles[(y - top) * width + x - left];
    return { width, height, origin, blocked, colors, tileAt };
  }

  diagnostics(): Json {
    return decode(this.ask('diagnostics')) as Json;
  }

  moves(random: Random): Json[] {
    return decode(this.ask('moves', { seed: random.int(0, 2 ** 31) }) ?? []) as Json[];
  }

  place(): Json {
    return decode(this.ask('place')) as Json;
  }

  private readAhead(hook: AheadHook): { value: Json } | undefined {
    const { session } = this;
    const made = session.aheadReads[hook];
    session.raiseFaultOf(hook);
    if (made?.tick !== session.tick) return undefined;
    session.faults.calls.enter(HOOK[hook], session.tick);
    return made;
  }

  /** A hook that the game lacks costs no order. */
  private ask(hook: ReadOrder['hook'], details?: Pick<ReadOrder, 'zone' | 'seed'>): Json {
    const { session } = this;
    return session.game.hooks.includes(hook)
      ? session.ask({ order: 'read', hook, ...details })
      : null;
  }
}
