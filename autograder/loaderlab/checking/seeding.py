"""The probe for "seeded": the seed decides the result, and nothing else does."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from loaderlab.checking.isolation import seed_globals
from loaderlab.checking.verdict import Mistake

Draw = Callable[[int, Callable[[], None]], Any]


def expect_seeded(draw: Draw, what: str) -> None:
    """Demand that `draw(seed, disturb)` depends on the seed alone.

    `draw` uses the answer and returns plain lists, long enough that two seeds won't agree by
    chance. It calls `disturb()` wherever other code could use the global generators, such as
    between epochs. `what` names the result: "the order".
    """

    def result(seed: int, *, before: int = 1, between: int = 0) -> Any:
        seed_globals(before)
        return draw(seed, lambda: _use_globals(between))

    by_seed = {seed: result(seed) for seed in (7, 0, 1, 12_345)}
    for seed in (7, 0):
        if by_seed[seed] == result(seed) == result(seed, before=2, between=3):
            continue
        if seed == 0:
            raise Mistake(
                "seed-zero-ignored",
                f"With seed 7, {what} repeats, but with seed 0 it doesn't. Is 0 true or false in "
                "an `if` or an `or`?",
            )
        if by_seed[seed] != result(seed):
            raise Mistake(
                "not-seeded",
                f"Two calls with seed 7 disagree about {what}. Where does the randomness come "
                "from, and does `seed` reach it afresh on each call?",
            )
        raise Mistake(
            "global-generator",
            f"With the same seed, {what} changes when other code uses the global random "
            "generator. Which generator do your draws come from?",
        )
    seeds = list(by_seed)
    for position, seed in enumerate(seeds):
        for other in seeds[:position]:
            if by_seed[seed] == by_seed[other]:
                raise Mistake(
                    "seed-ignored",
                    f"With seeds {other} and {seed}, {what} is the same. Does your `seed` "
                    "argument reach the generator, whatever its value?",
                )


def _use_globals(draws: int) -> None:
    for _ in range(draws):
        random.random()
        np.random.random()
        torch.rand(1)
