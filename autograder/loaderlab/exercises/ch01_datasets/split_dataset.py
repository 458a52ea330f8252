"""A seeded random split into training and validation parts."""

from typing import Any

from torch.utils.data import Subset

from loaderlab.checking.exercise import Exercise
from loaderlab.exercises.ch01_datasets import CHAPTER
from loaderlab.exercises.ch01_datasets.fixtures import blaming
from loaderlab.exercises.ch01_datasets.splits import (
    SPLIT_ERRORS,
    Items,
    expect_datasets,
    expect_random,
    expect_seeded_split,
    expect_share,
    positions,
)

exercise = Exercise(
    "split_dataset",
    CHAPTER,
    section="Splitting",
    hints=(
        "Work out one size from the fraction. How can the other make the total come out right?",
        "Make one draw, and take both parts from it: one call of `random_split`, or one "
        "`torch.randperm` cut in two.",
        "Both of those take a `generator`. Make a new one inside your function, from `seed`.",
    ),
    errors=SPLIT_ERRORS,
)


@exercise.check
def each_once(answer: Any) -> None:
    """Gives two datasets, in which every item stands once."""
    expect_split(answer, Items(20), 0.25)
    expect_datasets(answer)


@exercise.check
def any_share(answer: Any) -> None:
    """Gives `val` its share, when that isn't a whole number too."""
    for count, fraction in ((10, 0.7), (11, 0.2), (7, 0.5), (4, 0.1), (3, 0.9), (150, 0.125)):
        expect_split(answer, Items(count), fraction)


@exercise.check
def any_dataset(answer: Any) -> None:
    """Splits a list of dicts, and a `Subset`."""
    expect_split(answer, [{"word": word} for word in "abcdefgh"], 0.25)
    advice = "That dataset was a `Subset`. Do you split the one you were given, or its parent?"
    with blaming("parent-split", advice):
        expect_split(answer, Subset(Items(12), [11, 2, 9, 4, 7, 6]), 0.5)


@exercise.check
def is_random(answer: Any) -> None:
    """Any item can land on either side."""
    expect_random(answer)


@exercise.check
def is_seeded(answer: Any) -> str | None:
    """The seed alone decides the split."""
    return expect_seeded_split(answer)


def expect_split(answer: Any, dataset: Any, fraction: float) -> None:
    def val_size(fraction: float) -> int:
        return len(positions(answer, dataset, fraction, seed=1)[1])

    expect_share(val_size, len(dataset), fraction, "items")
