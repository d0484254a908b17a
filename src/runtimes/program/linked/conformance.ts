// Tests a client against docs/protocol.md, on the user's own game. A check blames the client only
// for what no game could cause.
import { RunbackError } from '../../../errors.js';
import type { InputLog } from '../../../formats/recording.js';
import type { Setup } from '../../../game/contract.js';
import { createRandom } from '../../../game/random.js';
import { appendInputs } from '../../../play/input-log.js';
import type { GameInfo } from '../../../play/session.js';
import { decode, encode } from '../../../state/encode.js';
import { hash } from '../../../state/hash.js';
import { compileIgnore, type Ignore } from '../../../state/ignore.js';
import { isObject, type Json } from '../../../state/json.js';
import type { PlayOrder } from '../../remote/protocol.js';
import type { ClientCheck } from '../../runtime.js';
import { showLine } from '../program-faults.js';
import type { Launch } from '../program-link.js';
import { type Connection, ProgramLost } from './connection.js';
import type { LinkedAnswer, LinkedEntry, LinkedOrder } from './messages.js';
import { playThrough } from './play-through.js';

const TICKS = 40;
const NO_INPUTS: InputLog = { ticks: [], inputs: [] };
const ECHO: Json = {
  text: 'é ☃ 😀 "quoted" \\ \n\t\u0001',
  numbers: [0, -1, 0.1, 1e-7, 1.7976931348623157e308, 2 ** 53 - 1, 0.30000000000000004],
  tagged: ['NaN', 'Infinity', '-Infinity', '-0'].map(($number) => ({ $number })),
  nested: [[], {}, [{ a: null, b: true, c: false }]],
  long: 'x'.repeat(200_000),
};
const STREAMS: [seed: number, label: string][] = [
  [1, ''],
  [2 ** 31, 'odd é😀 '],
];

class Failed extends Error {}
/** The game, and not its client, keeps a check from being made. */
class Skipped extends Error {}

interface Played {
  tick: number;
  journal: LinkedEntry[];
  saved: Json;
  /** This leaves out the paths in `ignore`. */
  state: Json;
  calls: Connection['calls'];
}

class Suite {
  private readonly connection: Connection;
  private readonly launch: Launch;
  private readonly setup: Setup;
  private readonly hooks: GameInfo['hooks'];
  private readonly ignore: Ignore | undefined;
  private usualPlay: Played | undefined;

  constructor(connection: Connection, launch: Launch, setup: Setup, game: GameInfo) {
    this.connection = connection;
    this.launch = launch;
    this.setup = setup;
    this.hooks = game.hooks;
    this.ignore = compileIgnore(game.ignore);
  }

  readonly checks: Record<string, () => void> = {
    values: () => {
      const echo = this.ask({ echo: ECHO }).echo;
      const wrong = Object.entries(ECHO as object).find(
        ([key, value]) => !isObject(echo) || hash((echo[key] ?? null) as Json) !== hash(value),
      );
      if (wrong) throw new Failed(`It does not give back ${show(wrong[1])} as it got it.`);
    },
    prints: () => {
      for (const print of ['no line end', '\n@runback {"tick":0,"value":"printed"}\n']) {
        if (this.ask({ print, echo: 'sent' }).echo !== 'sent')
          throw new Failed("A print of the game's passes for an answer.");
      }
    },
    random: () => {
      for (const [seed, label] of STREAMS) {
        const { draws } = this.ask({ seed, label, draws: 5 });
        if (!draws) throw new Skipped('The client has no random stream.');
        const random = createRandom(seed, label);
        const expected = Array.from({ length: 5 }, () => random.next());
        if (hash(draws as Json) !== hash(expected))
          throw new Failed(`Seed ${seed} draws ${show(draws)}, and must draw ${show(expected)}.`);
      }
    },
    unknown_order: () => {
      this.open();
      if (!this.connection.send({ order: 'unknown' } as never).fault)
        throw new Failed('An order that it does not know must be answered with a fault.');
      this.send({ order: 'read', hook: 'save', unknownKey: true } as LinkedOrder);
    },
    answers: () => void this.usual,
    order_length: () => {
      const what = 'Orders of one tick play differently from a longer one';
      this.expectUsual(what, this.play({ botFrom: 0 }, 1));
    },
    logged_inputs: () => {
      const log: InputLog = { ticks: [], inputs: [] };
      const { journal, tick } = this.usual;
      for (const entry of journal)
        if ('inputs' in entry) appendInputs(log, entry.tick, entry.inputs);
      if (!this.hooks.includes('bot')) throw new Skipped('The game has no bot to give inputs.');
      // The bot is asked as before, so one that changes the world does so in both plays.
      const played = this.play({ log, botFrom: tick + TICKS });
      const what = "The bot's inputs, as the journal lists them, play differently from the log";
      this.expectUsual(what, played, (entry) => !('inputs' in entry));
      if (log.ticks.length === 0) throw new Skipped(`The bot gave no input in ${tick} ticks.`);
    },
    announce: () => {
      const played = this.play({ botFrom: 0, announce: true });
      const ticks = new Set(
        played.calls.flatMap(({ hook, tick }) => (hook === 'tick' ? tick : [])),
      );
      if (ticks.size < played.tick)
        throw new Failed(`It announced ${ticks.size} of ${played.tick} calls of tick.`);
      this.expectUsual('An order with announce plays differently', played);
    },
    reopen: () => {
      const { tick, saved: state } = this.usual;
      this.open();
      this.send({ order: 'close' });
      const from = this.hooks.includes('load') ? { tick, state } : undefined;
      this.send({ order: 'open', setup: this.setup, from });
    },
    restart: () => {
      if (!this.connection.hello.restarts) throw new Skipped('The client does not offer it.');
      this.expectUsual(
        'A run after a restart differs from one in a new process',
        this.play({}, Infinity, true),
      );
    },
  };

  /** Each play but the last check's is in a new process, so that one cause shows once. */
  private get usual(): Played {
    this.usualPlay ??= this.play({});
    return this.usualPlay;
  }

  private open(restarts = false): LinkedAnswer {
    if (!restarts) this.connection.end();
    this.connection.begin(this.launch);
    return this.send({ order: 'open', setup: this.setup });
  }

  private send(order: LinkedOrder): LinkedAnswer {
    return unlessFaulty(this.connection.send(order));
  }

  private ask(asked: object): Record<string, unknown> {
    this.connection.begin(this.launch);
    const order = { order: 'check', echo: null, print: '', seed: 1, label: '', draws: 0 } as const;
    const { value, fault } = this.connection.send({ ...order, ...asked });
    if (fault) throw new Failed(`It answers the order "check" with a fault: ${fault.message}`);
    return isObject(value) ? value : {};
  }

  private play(
    asked: Partial<PlayOrder & { announce: true }>,
    stride = Infinity,
    restarts = false,
  ): Played {
    const { connection } = this;
    // The copy that is compared must come after one that has played.
    if (restarts) this.play({});
    const journal = [...this.open(restarts).journal];
    const readAt = {
      metrics: this.hooks.includes('metrics') ? [1, 7, 8, TICKS] : [],
      save: [7, 9],
    };
    const order = { order: 'play', until: TICKS, log: NO_INPUTS, botFrom: 0, readAt } as const;
    const calls: Played['calls'] = [];
    const isOver = (entry: LinkedEntry) =>
      'broken' in entry || ('status' in entry && entry.status?.outcome);
    while (connection.tick < TICKS && !journal.some(isOver)) {
      for (const answer of playThrough(connection, { ...order, ...asked }, stride)) {
        journal.push(...unlessFaulty(answer).journal.map(this.lessIgnored));
        calls.push(...connection.calls);
      }
    }
    const { tick, value: saved = null } = this.send({ order: 'read', hook: 'save' });
    this.send({ order: 'close' });
    return { tick, journal, saved, state: encode(decode(saved), this.ignore), calls };
  }

  private readonly lessIgnored = (entry: LinkedEntry): LinkedEntry =>
    'read' in entry && entry.read === 'save'
      ? { ...entry, value: encode(decode(entry.value), this.ignore) }
      : entry;

  private expectUsual(what: string, played: Played, counts = (_: LinkedEntry) => true): void {
    const found = firstDifference(this.usual, played, counts);
    if (!found) return;
    for (let again = 0; again < 3; again++) {
      if (firstDifference(this.usual, this.play({}), () => true))
        throw new Skipped('The game does not repeat.');
    }
    throw new Failed(`${what}: ${found}.`);
  }
}

function unlessFaulty(answer: LinkedAnswer): LinkedAnswer {
  if (answer.fault) throw new Skipped(`The game faults in ${answer.fault.hook}().`);
  return answer;
}

const show = (value: unknown) => showLine(JSON.stringify(value) ?? 'nothing');

function firstDifference(a: Played, b: Played, counts: (entry: LinkedEntry) => boolean) {
  const [left = [], right = []] = [a, b].map(({ journal, tick, state }) => {
    let status: string | undefined;
    // A client may list a status that has not changed.
    const isNews = (entry: LinkedEntry) => {
      if (!('status' in entry)) return !('error' in entry) && counts(entry);
      const before = status;
      status = hash(entry.status as Json);
      return status !== before;
    };
    return [...journal.filter(isNews), { tick, state }] as Json[];
  });
  const at = left.findIndex((entry, index) => hash(entry) !== hash(right[index] ?? null));
  return at < 0 ? undefined : `${show(right[at])} in place of ${show(left[at])}`;
}

export function checkConformance(...given: ConstructorParameters<typeof Suite>): ClientCheck[] {
  const [connection] = given;
  connection.onLog = undefined;
  let blocked: string | undefined;
  const results = Object.entries(new Suite(...given).checks).map(([check, run]): ClientCheck => {
    if (blocked) return { check, status: 'skipped', message: blocked };
    try {
      run();
      return { check, status: 'passed' };
    } catch (error) {
      const isLost = error instanceof ProgramLost;
      if (!(isLost || [Failed, Skipped, RunbackError].some((kind) => error instanceof kind)))
        throw error;
      const { message } = error as Error;
      if (error instanceof Skipped) return { check, status: 'skipped', message };
      // A process that is lost in the first play may be the game's doing, which the doctor goes on to report.
      const isGames = isLost && check === 'answers' && error.fault.kind !== 'error';
      blocked = isGames ? 'The game crashes or hangs.' : 'An earlier check failed.';
      return isGames
        ? { check, status: 'skipped', message: blocked }
        : { check, status: 'failed', message };
    }
  });
  connection.end();
  return results;
}
