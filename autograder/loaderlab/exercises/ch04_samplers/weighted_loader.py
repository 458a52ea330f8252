from typing import Any

import torch
from torch.utils.data import WeightedRandomSampler

from loaderlab.checking import kit
from loaderlab.exercises.ch04_samplers import fixtures

exercise = kit.Exercise(
    "weighted_loader",
    section="Weights and splits",
    hints=(
        "The sampler's index 0 means item 0 of the loader's dataset. Which dataset will that be, "
        "and which weight belongs to its item 0?",
        "If you index a tensor with a list, you get those values, in the order of the list.",
        "`num_samples` is the number of draws in one epoch. How many draws fill `steps` batches?",
    ),
    errors=(
        kit.KnownError(ValueError, "should be a 1d sequence", "wrong-weights",
                       "Your weights need one axis. Is there an extra `[ ]` where you index them?"),
    ),
)  # fmt: skip

WEIGHTS = [2.0, 5.0, 0.5, 6.0, 3.0, 0.0, 9.0, 1.5, 4.0]
ALL_ROWS, SOME_ROWS, FIRST_ITEM = list(range(len(WEIGHTS))), [6, 2, 8, 0], 100
TOO_MANY = kit.KnownError(
    IndexError, "", "weights-for-full-data",
    "Your sampler draws from all the rows of `dataset`. Does the loader hold them all?",
)  # fmt: skip


def epochs(answer: Any, rows: list[int], batch_size: int, steps: int, count: int = 1) -> list:
    """The rows drawn in each of that many epochs of `steps` full batches."""
    dataset, weights = [FIRST_ITEM + row for row in ALL_ROWS], torch.tensor(WEIGHTS)
    loader = kit.expect_loader(kit.lend(answer, dataset, rows, weights, batch_size, steps))
    too_many = len(getattr(loader.sampler, "weights", ())) == len(WEIGHTS)
    with kit.explaining(*[TOO_MANY] * too_many):
        passes = [*map(kit.read_numbers, kit.passes(loader, "your loader", count, 4000))]
    for sizes in map(kit.sizes, passes):
        if sizes != [batch_size] * steps:
            seen = f"An epoch has batches of sizes {kit.brief(sizes)}."
            if loader.batch_size not in (None, batch_size):
                raise kit.Mistake("wrong-batch-size", seen, "Does `batch_size` reach the loader?")
            if not isinstance(loader.sampler, WeightedRandomSampler):
                raise kit.Mistake(None, seen, "Do you give your sampler to the loader?")
            raise kit.Mistake("wrong-num-samples", seen, "How many draws fill `steps` batches?")
    return [[item - FIRST_ITEM for item in kit.flat(epoch)] for epoch in passes]


def expect_chances(answer: Any, rows: list[int]) -> None:
    draws, chances = epochs(answer, rows, 200, 15)[0], [WEIGHTS[row] for row in rows]
    if not set(draws) <= set(rows):
        seen = f"Your loader gave the rows {sorted(set(draws))}."
        if max(draws) < len(rows):
            advice = "Those are positions in `rows`. Does the loader hold only those rows?"
            raise kit.Mistake("positions-for-rows", seen, advice)
        raise kit.Mistake("rows-ignored", seen, "Do you select `rows` from both data and weights?")
    if not kit.fits(draws, dict(zip(rows, chances))):
        shares = fixtures.percentages([draws.count(row) for row in rows])
        seen = f"The rows {rows}, with the weights {chances}, get {shares} of the draws."
        seen += f" They should get about {fixtures.percentages(chances)}."
        advice = "Do you give the sampler the weights of `rows`, with no other change?"
        raise kit.blame(seen, causes(draws, rows, chances), name="wrong-weights", advice=advice)


def causes(draws: list[int], rows: list[int], chances: list[float]) -> kit.Causes:
    if kit.fits(draws, dict.fromkeys(rows, 1)):
        yield "not-weighted", "Every row is equally likely. Where do you use `weights`?"
    in_order = [WEIGHTS[row] for row in sorted(rows)]
    for pairing in (rows, WEIGHTS), (rows, in_order), (sorted(rows), chances):
        if kit.fits(draws, dict(zip(*pairing))):
            yield "weights-misaligned", "Do you select the weights with `rows`, in the same order?"


exercise.cases(
    "Gives `steps` full batches per epoch.",
    epochs,
    (ALL_ROWS, 4, 7),
    (ALL_ROWS, 5, 1),
    (SOME_ROWS, 20, 10),
    ([3], 2, 4),
)
exercise.cases("Draws only `rows`, by their weights.", expect_chances, (SOME_ROWS,), ([7, 5, 1],))


@exercise.check
def new_draws(answer: Any) -> None:
    """Draws new items in each epoch."""
    # Two epochs of 60 fair draws hold the same rows less than once in 100 times.
    if len({tuple(sorted(rows)) for rows in epochs(answer, SOME_ROWS, 20, 3, count=5)}) == 1:
        seen = "Every epoch holds exactly the same items."
        raise kit.Mistake("same-order-each-epoch", seen, "Do you draw only once, or set a seed?")
