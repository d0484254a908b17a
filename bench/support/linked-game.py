"""A game whose tick does WORK steps. With RUNS too, it loops by itself."""

import sys

import runback

WORK, TICKS = int(sys.argv[1]), 3600


def create(setup):
    return {"value": setup.seed, "steps": 0}


def bot(world, tick):
    return ["left" if world["value"] & 1 else "right"]


def tick(world, inputs, link):
    value = world["value"] + len(inputs[0])
    for _ in range(WORK):
        value = (value * 1103515245 + 12345) % 2147483647
    world["value"] = value
    world["steps"] += 1


def status(world, tick):
    return {"outcome": "won"} if tick == TICKS else {"progress": world["steps"] // 60}


if not runback.is_linked():
    for seed in range(int(sys.argv[2])):
        world, at = create(runback.Setup("default", seed, {})), 0
        while "outcome" not in status(world, at):
            tick(world, bot(world, at), None)
            at += 1
    sys.exit()

runback.serve(
    runback.Game(
        create=create,
        bot=lambda setup: bot,
        tick=tick,
        status=status,
        save=lambda world: world,
        metrics=lambda world: {"steps": world["steps"]},
    )
)
