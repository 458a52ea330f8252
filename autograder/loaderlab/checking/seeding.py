"""The probe for "seeded": the seed decides the result, and nothing else does."""

import random
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import torch

from loaderlab.checking.isolation import seed_globals
from loaderlab.checking.verdict import Mistake

Draw = Callable[[int, Callable[[], None]], Any]

# The usual stand-ins for a missing seed, as in `seed or 42`.
STAND_INS = (1, 42, 123, 1234, 12_345)


def expect_seeded(draw: Draw, what: str) -> None:
    """Demand that `draw(seed, disturb)` depends on the seed alone.

    `draw` uses the answer and returns plain lists, long enough that two seeds won't agree by
    chance. It calls `disturb()` wherever other code could use the global generators, such as
    between epochs. `what` names the result: "the order".
    """

    def result(seed: int, *, before: int = 1, between: int = 0) -> Any:
        seed_globals(before)
        return draw(seed, lambda: _use_globals(between))

    by_seed = {seed: result(seed) for seed in (7, *STAND_INS, 0)}
    repeats = by_seed[7] == result(7, before=2, between=3)
    if not repeats and by_seed[7] != result(7):
        raise Mistake(
            "not-seeded",
            f"Two calls with seed 7 disagree about {what}. Where does the randomness come "
            "from, and does `seed` reach it afresh on each call?",
        )
    for seed, other in combinations((7, *STAND_INS), 2):
        if by_seed[seed] == by_seed[other]:
            raise Mistake(
                "seed-ignored",
                f"With seeds {seed} and {other}, {what} is the same when all else is equal. Does "
                "`seed` reach a generator, and is that the one that your draws come from?",
            )
    if not repeats:
        raise Mistake(
            "global-generator",
            f"With the same seed, {what} changes when other code uses the global random "
            "generator. Which generator do your draws come from?",
        )
    question = "Is 0 true or false in an `if` or an `or`?"
    for seed in (7, *STAND_INS):
        if by_seed[seed] == by_seed[0]:
            message = f"With seeds 0 and {seed}, {what} is the same. {question}"
            raise Mistake("seed-zero-ignored", message)
    if by_seed[0] != result(0, before=2, between=3):
        message = f"With seed 7, {what} repeats, but with seed 0 it doesn't. {question}"
        raise Mistake("seed-zero-ignored", message)


def _use_globals(draws: int) -> None:
    for _ in range(draws):
        random.random()
        np.random.random()
        torch.rand(1)
