"""Gymnasium's CartPole, unchanged, played by a rule of thumb with an unsteady hand."""

from collections.abc import Sequence

import gymnasium
import runback

LEFT, RIGHT = 0, 1


def policy(observation: Sequence[float], setup: runback.BotSetup) -> int:
    if setup.random.next() < setup.options["slips"]:
        return setup.random.pick([LEFT, RIGHT])
    position, speed, angle, spin = observation
    return RIGHT if angle + 0.5 * spin + 0.01 * position + 0.1 * speed > 0 else LEFT


runback.serve(runback.gymnasium_game(gymnasium.make("CartPole-v1"), policy))
