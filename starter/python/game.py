"""A small game to edit. Swap the bodies of these hooks for calls into your own game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import runback

ROOMS = 10


@dataclass
class World:
    random: runback.Random
    room: int
    health: int
    potions: int


def create(setup: runback.Setup) -> World:
    """Makes a new world. Draw all of its randomness from the seed."""
    random = runback.Random(setup.seed, "monsters")
    return World(random, room=0, health=40, potions=setup.options["potions"])


def bot(setup: runback.BotSetup) -> Callable[[World, int], list[str]]:
    """Stands in for a player: it reads the world and returns this tick's inputs, as plain JSON."""
    return lambda world, tick: ["drink" if world.health <= 9 and world.potions > 0 else "fight"]


def tick(world: World, inputs: list[str], link: runback.Link[World]) -> None:
    """Moves the world on by one tick, in place."""
    for action in inputs:
        if action == "drink":
            world.potions -= 1
            world.health += 12
        else:
            world.health -= world.random.int(0, 13)
            world.room += 1
            if world.room == ROOMS // 2 and world.health > 0:
                link.emit("milestone", {"name": "halfway"})


def status(world: World, tick: int) -> runback.Status:
    """An outcome ends the run. Progress lets Runback see a run that is going nowhere."""
    if world.health <= 0:
        return {"outcome": "lost", "reason": f"died in room {world.room}"}
    return {"outcome": "won"} if world.room == ROOMS else {"progress": world.room}


def load(saved: Any, setup: runback.Setup) -> World:
    """Makes a world of what `save` returned, so that Runback can go on from any tick."""
    return World(**{**saved, "random": runback.Random.load(saved["random"])})


runback.serve(
    runback.Game(
        create=create,
        bot=bot,
        tick=tick,
        status=status,
        # All of the state, as data. A replay is checked against it.
        save=lambda world: world,
        load=load,
        metrics=lambda world: {"health": world.health, "potions": world.potions},
        invariants={"potions are never negative": lambda world: world.potions >= 0},
    )
)
