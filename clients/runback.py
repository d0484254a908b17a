"""Links a Python game to Runback. Copy this file beside the game.

Call `serve` with the game's hooks, or `Link.frame` once a frame from an engine's own loop.
It needs Python 3.9 and the standard library, and speaks version 1 of docs/protocol.md.
"""

from __future__ import annotations

import contextlib
import copy
import enum
import faulthandler
import gc
import importlib
import io
import json
import logging
import math
import os
import random as global_random
import signal
import struct
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from types import FrameType
from typing import Any, Generic, Literal, NoReturn, TypedDict, TypeVar

PROTOCOL = 1

W = TypeVar("W")
T = TypeVar("T")

_MASK = 0xFFFFFFFF
_MAX_EXACT = 2**53
# An order is answered after this long, so that Runback can tell slow ticks from a hang.
_ORDER_SECONDS = 0.1
_MAX_FRAMES = 50


class Random:
    """The stream of Runback's `createRandom(seed, label)`. A save holds it as {"state": [...]}."""

    def __init__(self, seed: int, label: str = "") -> None:
        self.state: list[int] = [*_hash_seed(seed, label, 0), *_hash_seed(seed, label, 1)]

    @classmethod
    def load(cls, saved: Mapping[str, Sequence[int]]) -> Random:
        """Returns a stream that goes on from a saved one."""
        stream = cls(0)
        stream.state = list(saved["state"])
        return stream

    def next(self) -> float:
        """Returns a number from 0 up to, but not including, 1."""
        a, b, c, d = self.state
        c ^= a
        d ^= b
        self.state = [a ^ d, b ^ c, _signed(c ^ (b << 9)), _signed(_rotate(d, 11))]
        return (_rotate(b * 5, 7) * 9 & _MASK) / 4294967296

    def pick(self, items: Sequence[T]) -> T:
        if len(items) == 0:
            raise ValueError("pick() needs at least one item")
        return items[self.int(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[T]) -> MutableSequence[T]:
        """Shuffles in place, and returns the same list."""
        for index in range(len(items) - 1, 0, -1):
            other = self.int(0, index)
            items[index], items[other] = items[other], items[index]
        return items

    def int(self, low: int, high: int) -> int:
        """Returns a whole number from `low` to `high`, both included."""
        if low > high:
            raise ValueError(f"int({low}, {high}) needs low <= high")
        return low + math.floor(self.next() * (high - low + 1))


def _signed(word: int) -> int:
    return ((word + 0x80000000) & _MASK) - 0x80000000


def _rotate(word: int, bits: int) -> int:
    word &= _MASK
    return (word << bits | word >> 32 - bits) & _MASK


def _avalanche(word: int) -> int:
    word &= _MASK
    word = (word ^ word >> 16) * 0x85EBCA6B & _MASK
    word = (word ^ word >> 13) * 0xC2B2AE35 & _MASK
    return word ^ word >> 16


def _hash_seed(seed: int, label: str, part: int) -> tuple[int, int]:
    """Returns Runback's hash of the JSON [seed, label, part], as two words."""
    is_small = -(2**27) <= seed < 2**27
    number = [seed << 4 | 4] if is_small else [5, *struct.unpack(">II", struct.pack(">d", seed))]
    text = label.encode("utf-16-le", "surrogatepass")
    pairs = [int.from_bytes(text[at : at + 4], "little") for at in range(0, len(text), 4)]
    a, b = 0x243F6A88, 0x13198A2E
    for word in (3 << 4 | 7, *number, len(text) // 2 << 4 | 6, *pairs, part << 4 | 4):
        a = _rotate(a ^ _rotate(word * 0xCC9E2D51, 15) * 0x1B873593, 13) * 5 + 0xE6546B64
        b = _rotate((b ^ word) * 0x9E3779B1, 17) + a
    high = _avalanche(a + b)
    return _signed(high), _signed(_avalanche(b ^ high))


@dataclass
class Setup:
    scenario: str
    seed: int
    options: dict[str, Any]


@dataclass
class BotSetup(Setup):
    random: Random


class Status(TypedDict, total=False):
    outcome: Literal["won", "lost", "draw", "disabled"]
    reason: str
    progress: float
    state: str
    wiped: bool
    paused: str
    stalled: str


@dataclass
class Game(Generic[W]):
    """The hooks of `defineGame`. A terrain lists its `tiles` row by row, in place of `tileAt`."""

    create: Callable[[Setup], W]
    status: Callable[[W, int], Status]
    save: Callable[[W], object]
    # An engine that calls `Link.frame` needs no `tick`.
    tick: Callable[[W, list[Any], Link[W]], object] | None = None
    bot: Callable[[BotSetup], Callable[[W, int], Sequence[object]]] | None = None
    moves: Callable[[W, Random], Sequence[object]] | None = None
    place: Callable[[W], object] | None = None
    load: Callable[[Any, Setup], W] | None = None
    fingerprint: Callable[[W], object] | None = None
    agents: Callable[[W], Iterable[object]] | None = None
    zones: Callable[[W], Sequence[str]] | None = None
    terrain: Callable[[W, str], object] | None = None
    metrics: Callable[[W], Mapping[str, float]] | None = None
    invariants: Mapping[str, Callable[[W], bool]] = field(default_factory=dict)
    diagnostics: Callable[[W], object] | None = None
    dispose: Callable[[W], object] | None = None


def is_linked() -> bool:
    """Says whether Runback started this process as a linked program."""
    return "RUNBACK_PROTOCOL" in os.environ


def serve(game: Game[W]) -> NoReturn:
    """Plays the game for Runback until the process is ended."""
    tick = game.tick
    if tick is None:
        sys.exit("serve() needs a `tick` hook. With a loop of your own, call Link.frame().")
    link = Link(game)
    frames = link._frames
    inputs = next(frames)
    while True:
        try:
            tick(link.world, inputs, link)
        except Exception as error:
            inputs = frames.throw(error)
        else:
            inputs = next(frames)


class Link(Generic[W]):
    """The connection to Runback. Make it early, before any thread starts or file is opened."""

    world: W

    def __init__(self, game: Game[W]) -> None:
        if not is_linked():
            sys.exit("This game is played by `runback start`, from an adapter with `linked: true`.")
        self.tick = 0
        self._game = game
        self._hook = "create"
        self._journal: list[dict[str, Any]] = []
        self._status: Status | None = None
        self._bot: Callable[[W, int], Sequence[object]] | None = None
        self._setup = ""
        can_fork = _can_fork()
        self._take_streams()
        self._watch_faults()
        self._restart = _fork_copies() if can_fork else None
        hooks = [hook.name for hook in fields(game) if getattr(game, hook.name)]
        self._send(
            {
                "protocol": PROTOCOL,
                "hooks": hooks,
                "builtInBot": bool(game.moves and not game.bot),
                "restarts": can_fork,
            }
        )
        self._frames = self._take_orders()

    def frame(self) -> list[Any]:
        """Ends the last tick, and returns the inputs of the next. It calls the hooks meanwhile."""
        return next(self._frames)

    def emit(self, event: str, data: object = None) -> None:
        """Adds an event to the record."""
        entry = {"tick": self.tick, "event": event}
        self._journal.append(entry if data is None else {**entry, "data": _encode(data)})

    def _take_streams(self) -> None:
        """Keeps standard input and output for the protocol, and sends all prints to the log."""
        sys.stdout.flush()
        self._orders = os.fdopen(os.dup(0), "rb")
        self._answers = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        log = _Log(lambda: self.tick)
        sys.stdout = sys.stderr = io.TextIOWrapper(
            log, "utf-8", "backslashreplace", write_through=True
        )

    def _watch_faults(self) -> None:
        make_record = logging.getLogRecordFactory()

        def note_record(*args: Any, **keywords: Any) -> logging.LogRecord:
            record = make_record(*args, **keywords)
            if (record.levelno or 0) >= logging.ERROR:
                message = str(record.msg)
                # Logging lets a wrong format pass, so this must too.
                with contextlib.suppress(Exception):
                    message = record.getMessage()
                entry = {"tick": self.tick, "error": message, "hook": self._hook}
                self._journal.append({**entry, "stack": _stack(traceback.walk_stack(None))})
            return record

        def on_uncaught(_kind: object, error: BaseException, _traceback: object) -> None:
            # The engine's loop is over, but Runback has yet to read the world.
            if self._hook == "tick" and isinstance(error, Exception):
                self._frames.throw(error)
            traceback.print_exception(type(error), error, error.__traceback__)

        def on_hang(_signal: int, frame: FrameType | None) -> None:
            self._announce(self._hook, stack=_stack(traceback.walk_stack(frame)))
            os._exit(1)

        logging.setLogRecordFactory(note_record)
        sys.excepthook = on_uncaught
        faulthandler.enable(2, all_threads=False)
        if sys.platform != "win32":
            signal.signal(signal.SIGQUIT, on_hang)
            # Native code that hangs never lets `on_hang` run.
            faulthandler.register(signal.SIGQUIT, 2, all_threads=False, chain=True)

    def _send(self, message: dict[str, Any]) -> None:
        try:
            text = _dump(message)
        except ValueError:
            # A status holds a number that JSON lacks, and Runback will name it.
            text = _dump(_encode(message))
        self._answers.write(f"\n@runback {text}\n".encode())
        self._answers.flush()

    def _answer(self, **rest: object) -> None:
        self._send({"tick": self.tick, "journal": self._journal, **rest})
        self._journal.clear()

    def _announce(self, hook: str, **rest: object) -> None:
        self._answer(call=hook, **rest)

    def _enter(self, hook: str, announce: bool) -> None:
        self._hook = hook
        if announce:
            self._announce(hook)

    def _take_orders(self) -> Generator[list[Any], None, NoReturn]:
        for line in self._orders:
            order = json.loads(line)
            try:
                if order["order"] == "play":
                    answer = yield from self._play(order)
                else:
                    answer = {"value": self._obey(order)}
            except Exception as error:
                frames = reversed(list(traceback.walk_tb(error.__traceback__)))
                message = f"{type(error).__name__}: {error}"
                answer = {
                    "fault": {"hook": self._hook, "message": message, "stack": _stack(frames)}
                }
            self._answer(**answer)
        os._exit(0)

    def _obey(self, order: dict[str, Any]) -> object:
        name = order["order"]
        if name == "read":
            return self._read(order)
        if name == "check":
            print(order["print"], end="", flush=True)
            stream = Random(order["seed"], order["label"])
            draws = [stream.next() for _ in range(order["draws"])]
            return {"echo": _encode(_decode(order["echo"])), "draws": draws}
        if name == "open":
            self._open(order)
        elif name == "close":
            self._hook = "dispose"
            if self._game.dispose:
                self._game.dispose(self.world)
        elif name == "restart" and self._restart:
            self._restart()
        else:
            raise ValueError(f"the order {name!r} is unknown")
        return None

    def _open(self, order: dict[str, Any]) -> None:
        game, saved, announce = self._game, order.get("from"), order.get("announce", False)
        self._setup = os.environ["RUNBACK_SETUP"] = json.dumps(order["setup"])
        self.tick = saved["tick"] if saved else 0
        self._status = self._bot = None
        setup = self._copy_setup()
        _seed_globals(setup.seed)
        self._enter("load" if saved else "create", announce)
        if saved and game.load:
            self.world = game.load(_decode(saved["state"]), setup)
        else:
            self.world = game.create(setup)
        self._judge(announce)

    def _copy_setup(self) -> Setup:
        setup = json.loads(self._setup)
        return Setup(setup["scenario"], setup["seed"], setup["options"])

    def _read(self, order: dict[str, Any]) -> object:
        name = order["hook"]
        self._hook = "bot" if name in ("moves", "place") else name
        hook = getattr(self._game, name)
        if name == "moves":
            return _encode(hook(self.world, Random(order["seed"])))
        if name == "terrain":
            return _encode(hook(self.world, order["zone"]))
        return _encode(list(hook(self.world)) if name == "agents" else hook(self.world))

    def _play(self, order: dict[str, Any]) -> Generator[list[Any], None, dict[str, Any]]:
        until, bot_from = order["until"], order.get("botFrom", -1)
        announce = order.get("announce", False)
        reads: dict[int, list[str]] = {}
        for hook in ("metrics", "save"):
            for at in order.get("readAt", {}).get(hook, ()):
                reads.setdefault(at, []).append(hook)
        logged: dict[int, list[Any]] = {}
        for at, given in zip(order["log"]["ticks"], order["log"]["inputs"]):
            logged.setdefault(at, []).append(_decode(given))
        world, tick, note, clock = self.world, self.tick, self._journal.append, time.perf_counter
        bot = None
        if bot_from >= 0:
            self._enter("bot", announce)
            bot = self._bot = self._bot or self._create_bot()
        start, processor_start = clock(), time.process_time()
        spent, longest, longest_at, deadline = 0.0, 0.0, tick, start + _ORDER_SECONDS
        while True:
            if bot is not None:
                self._hook = "bot"
                if announce:
                    self._announce("bot")
                chosen = bot(world, tick)
            if bot is None or tick < bot_from:
                inputs = logged.get(tick, [])
            elif type(chosen) is not list and not isinstance(chosen, (list, tuple)):
                raise TypeError(f"bot() returned {chosen!r}, not a list of inputs ([] for none)")
            elif not chosen:
                inputs = []
            elif len(chosen) == 1 and type(chosen[0]) is str:
                inputs = [chosen[0]]
                note({"tick": tick, "inputs": [chosen[0]]})
            else:
                # The game gets the very values that a replay will give it.
                encoded = _encode(chosen)
                inputs = _decode(encoded)
                note({"tick": tick, "inputs": encoded})
            self._hook = "tick"
            if announce:
                self._announce("tick")
            before = clock()
            yield inputs
            now = clock()
            took = now - before
            spent += took
            if took > longest:
                longest, longest_at = took, tick
            self.tick = tick = tick + 1
            plays_on = self._judge(announce)
            if tick in reads:
                for hook in reads[tick]:
                    self._enter(hook, announce)
                    note({"tick": tick, "read": hook, "value": self._read({"hook": hook})})
            if not plays_on or tick >= until or now >= deadline:
                break
        # Time in which the process did not run is no cost of the game's.
        processor = time.process_time() - processor_start
        share = min(1.0, processor / max(clock() - start, 1e-9))
        slowest = {"tick": longest_at, "ms": min(longest, processor) * 1000}
        return {"cost": {"ms": spent * share * 1000, "slowest": slowest}}

    def _judge(self, announce: bool) -> bool:
        """Notes the status and the invariants, and says whether the order may go on."""
        game, before, plays_on = self._game, self._status, True
        self._hook = "status"
        if announce:
            self._announce("status")
        status = game.status(self.world, self.tick)
        if status != before or before is None:
            if not isinstance(status, dict):
                raise TypeError(f"status() returned {status!r}, not a dict such as {{}}")
            self._status = status = status.copy()
            self._journal.append({"tick": self.tick, "status": status})
            plays_on = before is not None and _is_judged_alike(before, status)
        if game.invariants:
            self._enter("invariants", announce)
            for name, check in game.invariants.items():
                holds = check(self.world)
                if holds is None:
                    raise TypeError(f"the invariant {name!r} returned None, not True or False")
                if not holds:
                    self._journal.append({"tick": self.tick, "broken": name})
                    return False
        return plays_on

    def _create_bot(self) -> Callable[[W, int], Sequence[object]]:
        game, setup = self._game, self._copy_setup()
        stream = Random(setup.seed, "runback:bot")
        if game.bot:
            return game.bot(BotSetup(setup.scenario, setup.seed, setup.options, stream))
        return _moves_bot(game.moves, stream) if game.moves else lambda _world, _tick: []


def _is_judged_alike(a: Status, b: Status) -> bool:
    if len(a) == len(b) == 1 and a.get("progress") is not None:
        return b.get("progress") is not None
    return (
        a.get("outcome") == b.get("outcome")
        and (a.get("progress") is None) == (b.get("progress") is None)
        and (not a.get("wiped")) == (not b.get("wiped"))
        and (not a.get("paused")) == (not b.get("paused"))
        and (not a.get("stalled")) == (not b.get("stalled"))
    )


def _moves_bot(
    moves_of: Callable[[W, Random], Sequence[object]], stream: Random
) -> Callable[[W, int], Sequence[object]]:
    """Runback's built-in bot holds a move, or none, for 1 to 32 ticks."""
    held: list[object] = []
    ticks_left = 0

    def bot(world: W, _tick: int) -> Sequence[object]:
        nonlocal held, ticks_left
        is_holding = ticks_left > 0
        ticks_left -= 1
        if is_holding and not held:
            return []
        moves = _encode(moves_of(world, stream))
        if not (is_holding and held[0] in moves):
            index = stream.int(0, len(moves))
            held = moves[index : index + 1]
            ticks_left = stream.int(1, 2 ** stream.int(0, 5)) - 1 if moves else 0
        return [_decode(move) for move in held]

    return bot


class _Log(io.RawIOBase):
    """Writes to standard error at once, and says at which tick each line was printed."""

    def __init__(self, current_tick: Callable[[], int]) -> None:
        self._current_tick = current_tick
        self._is_at_line_start = True

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        text = bytes(data)
        if text:
            stamp = b"@runback %d " % self._current_tick() if self._is_at_line_start else b""
            self._is_at_line_start = text.endswith(b"\n")
            os.write(2, stamp + text)
        return len(text)


def _stack(frames: Iterable[tuple[FrameType, int]]) -> list[dict[str, object]]:
    return [
        {"name": frame.f_code.co_name, "file": frame.f_code.co_filename, "line": line}
        for frame, line in frames
        if frame.f_globals is not globals()
    ][:_MAX_FRAMES]


def _seed_globals(seed: int) -> None:
    global_random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed & _MASK)


def _can_fork() -> bool:
    """A copy would lack this process's threads, and share its open files and its children."""
    if sys.platform != "linux" or not os.path.isdir("/proc/self/task"):
        return False
    paths = [f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd") if int(name) > 2]
    files = [os.readlink(path) for path in paths if os.path.lexists(path)]
    # A launcher script may leave one end of a pipe open, which can hold nothing for a later run.
    holds_nothing = all(
        it in ("/dev/null", "/dev/urandom") or (it.startswith("pipe:") and files.count(it) == 1)
        for it in files
    )
    return len(os.listdir("/proc/self/task")) == 1 and holds_nothing and not _has_children()


def _has_children() -> bool:
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def _fork_copies() -> Callable[[], NoReturn]:
    """Returns in one fresh copy of this process after another, with the call that ends the copy."""
    if sys.platform != "linux":
        raise NotImplementedError
    wishes, wish = os.pipe()
    os.set_blocking(wishes, False)

    def restart() -> NoReturn:
        # Only the end of the whole program ends what a run has started.
        if not _has_children():
            os.write(wish, b"r")
        os._exit(0)

    # The collector would otherwise touch, and so copy, every page in each copy.
    gc.freeze()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGQUIT])
    while child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            os.read(wishes, 1)
        except BlockingIOError:
            faulthandler.disable()
            if code < 0:
                if -code != signal.SIGKILL:
                    signal.signal(-code, signal.SIG_DFL)
                os.kill(os.getpid(), -code)
            os._exit(code & 0xFF)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGQUIT])
    return restart


def _encode(value: Any) -> Any:
    """Returns a copy that is JSON, with Runback's tags for what JSON lacks."""
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return value
    if kind is int:
        return value if -_MAX_EXACT <= value <= _MAX_EXACT else {"$bigint": str(value)}
    if kind is float:
        if value.is_integer() and abs(value) <= _MAX_EXACT:
            return {"$number": "-0"} if value == 0 and math.copysign(1, value) < 0 else int(value)
        return value if math.isfinite(value) else {"$number": json.dumps(value)}
    if isinstance(value, (list, tuple, deque, range)):
        return [_encode(item) for item in value]
    if kind is dict or isinstance(value, Mapping):
        if not all(type(key) is str for key in value):
            return {"$map": [[_encode(key), _encode(item)] for key, item in value.items()]}
        encoded = {key: _encode(item) for key, item in value.items()}
        return {"$object": encoded} if _tag_of(encoded) else encoded
    return _encode_object(value)


def _encode_object(value: Any) -> Any:
    if isinstance(value, (set, frozenset)):
        # A set's order depends on its history, which a load does not repeat.
        return {"$set": sorted((_encode(item) for item in value), key=_dump)}
    if isinstance(value, (bytes, bytearray)):
        return {"$Uint8Array": list(value)}
    if isinstance(value, enum.Enum):
        return _encode(value.value)
    if isinstance(value, global_random.Random):
        return _encode(value.getstate())
    if hasattr(value, "tolist"):
        return _encode(value.tolist())
    if is_dataclass(value):
        return {it.name: _encode(getattr(value, it.name)) for it in fields(value)}
    for kind in (str, int, float):
        if isinstance(value, kind):
            return _encode(kind(value))
    # An object with no attributes to show may keep its state in native code.
    if callable(value) or not getattr(value, "__dict__", None):
        raise TypeError(
            f"a {type(value).__name__} cannot be stored. Return plain data in its place"
        )
    return _encode(vars(value))


def _tag_of(value: dict[str, Any]) -> str | None:
    return next((key for key in value if key[:1] == "$"), None) if len(value) == 1 else None


def _decode(value: Any) -> Any:
    kind = type(value)
    if kind is list:
        return [_decode(item) for item in value]
    if kind is not dict:
        return float(value) if kind is int and abs(value) > _MAX_EXACT else value
    tag = _tag_of(value)
    if tag in _DECODERS:
        return _DECODERS[tag](value[tag])
    return {key: _decode(item) for key, item in value.items()}


def _hashable(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value


_DECODERS: dict[str | None, Callable[[Any], Any]] = {
    "$number": float,
    "$bigint": int,
    "$Uint8Array": bytes,
    "$set": lambda items: {_hashable(_decode(item)) for item in items},
    "$map": lambda pairs: {_hashable(_decode(key)): _decode(item) for key, item in pairs},
    "$object": lambda keys: {key: _decode(item) for key, item in keys.items()},
}

_dump = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=_encode
).encode


@dataclass
class Episode:
    """The world of a Gymnasium environment. `reward` is the sum so far."""

    env: Any
    observation: Any
    info: dict[str, Any]
    action: Any
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False


def gymnasium_game(
    env: Any,
    policy: Callable[[Any, BotSetup], object] | None = None,
    won: Callable[[Episode], bool] | None = None,
) -> Game[Episode]:
    """Makes a game of an environment, or of a function from a `Setup` to one.

    A tick is a step, and a tick with no input repeats the last action. `won` judges an ended
    episode. By default that is `info["is_success"]`, or else the spec's reward threshold.
    """

    def create(setup: Setup) -> Episode:
        made = env if hasattr(env, "step") else env(setup)
        observation, info = made.reset(seed=setup.seed)
        made.action_space.seed(setup.seed)
        return Episode(made, observation, info, _encode(made.action_space.sample()))

    def tick(episode: Episode, inputs: list[Any], _link: object) -> None:
        if episode.terminated or episode.truncated:
            return
        if inputs:
            episode.action = inputs[-1]
        step = episode.env.step(_to_action(episode.env.action_space, episode.action))
        episode.observation, reward, terminated, truncated, episode.info = step
        episode.terminated, episode.truncated = bool(terminated), bool(truncated)
        episode.reward += float(reward)

    def status(episode: Episode, _tick: int) -> Status:
        if not (episode.terminated or episode.truncated):
            return {}
        how = "terminated" if episode.terminated else "truncated"
        reason = f"{how} with a reward of {episode.reward:g}"
        is_won = (won or _is_success)(episode)
        if is_won is None:
            return {"outcome": "draw", "reason": f"{reason}, and no `won` to judge it"}
        return {"outcome": "won" if is_won else "lost", "reason": reason}

    def moves(episode: Episode, stream: Random) -> Sequence[object]:
        space = episode.env.action_space
        if type(space).__name__ == "Discrete":
            mask = episode.info.get("action_mask")
            return [space.start + at for at in range(space.n) if mask is None or mask[at]]
        space = copy.deepcopy(space)
        space.seed(stream.int(0, _MASK))
        return [space.sample() for _ in range(8)]

    def bot(setup: BotSetup) -> Callable[[Episode, int], Sequence[object]]:
        return lambda episode, _tick: [policy(episode.observation, setup)] if policy else []

    return Game(
        create=create,
        tick=tick,
        status=status,
        save=lambda episode: {
            name: value for name, value in vars(episode).items() if name not in ("env", "info")
        },
        bot=bot if policy else None,
        moves=moves,
        metrics=lambda episode: {"reward": episode.reward},
        dispose=None if hasattr(env, "step") else lambda episode: episode.env.close(),
    )


def _is_success(episode: Episode) -> bool | None:
    if "is_success" in episode.info:
        return bool(episode.info["is_success"])
    threshold = getattr(episode.env.spec, "reward_threshold", None)
    return None if threshold is None else bool(episode.reward >= threshold)


def _to_action(space: Any, action: Any) -> Any:
    """Gives an input the types that its space has."""
    parts = getattr(space, "spaces", None)
    if isinstance(parts, Mapping):
        return {name: _to_action(part, action[name]) for name, part in parts.items()}
    if type(space).__name__ == "OneOf" and parts:
        return action[0], _to_action(parts[action[0]], action[1])
    if parts is not None:
        return tuple(_to_action(part, item) for part, item in zip(parts, action))
    if space.shape is None or type(space).__name__ == "Discrete":
        return action
    return importlib.import_module("numpy").asarray(action, dtype=space.dtype)


if is_linked():
    # What a module draws while it is imported must be the same in every process.
    _seed_globals(0)
