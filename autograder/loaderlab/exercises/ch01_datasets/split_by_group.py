"""A split that keeps the rows of each group together."""

from functools import partial
from typing import Any

from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError
from loaderlab.checking.verdict import Mistake
from loaderlab.exercises.ch01_datasets import CHAPTER
from loaderlab.exercises.ch01_datasets.fixtures import blaming
from loaderlab.exercises.ch01_datasets.splits import (
    SPLIT_ERRORS,
    Items,
    Split,
    expect_datasets,
    expect_random,
    expect_seeded_split,
    expect_share,
    positions,
)

# fmt: off
exercise = Exercise(
    "split_by_group",
    CHAPTER,
    section="Rows that belong together",
    hints=(
        "Split the groups first, and let the rows follow. How do you list each id just once?",
        "Shuffle the distinct ids and take the first few for validation. `randperm` gives "
        "positions in that list, which aren't the ids themselves.",
        "Go through `enumerate(groups)`, and send each index to the side that its id is on. "
        "Use `.tolist()` first: a set of tensors never contains the number that you ask about.",
    ),
    errors=(
        *SPLIT_ERRORS,
        KnownError(TypeError, "'set' object|Population must be a sequence", "set-has-no-order",
                   "A set has no order, so it can't be indexed or shuffled. What could it become?"),
    ),
)
# fmt: on


@exercise.check
def keeps_groups(answer: Any) -> None:
    """Every item stands once, with the rest of its group."""
    expect_split(answer, [group for group in range(8) for _ in range(3)], 0.25)
    expect_datasets(a_group_an_item(answer))


@exercise.check
def any_groups(answer: Any) -> None:
    """Takes groups of any size, in any order, with any ids."""
    expect_split(answer, [0] * 9 + [1, 2, 3, 3, 4, 5, 6, 6, 6, 7], 0.7)
    advice = "It works when a group's rows are next to each other. Do you rely on that?"
    with blaming("groups-assumed-adjacent", advice):
        expect_split(answer, [3, 0, 5, 1, 4, 2, 0, 3, 1, 5, 2, 4, 0], 0.5)
    advice = "It works for ids 0, 1, 2, ... Do you use a position where you need the id there?"
    with blaming("ids-taken-for-positions", advice):
        expect_split(answer, [907, 31, 31, 450, 88, 907, 64, 212, 450, 31], 0.5)
    expect_split(answer, [0, 1, 2, 0, 1, 2], 0.1)


@exercise.check
def is_random(answer: Any) -> None:
    """Any group can land on either side."""
    expect_random(a_group_an_item(answer))


@exercise.check
def is_seeded(answer: Any) -> str | None:
    """The seed alone decides the split."""
    return expect_seeded_split(a_group_an_item(answer))


def a_group_an_item(answer: Any) -> Split:
    """The answer as a plain split, which it is when no two items share a group."""
    return lambda dataset, *options: answer(dataset, list(range(len(dataset))), *options)


def expect_split(answer: Any, groups: list[int], fraction: float) -> None:
    dataset = Items(len(groups))

    def split(dataset: Any, fraction: float, seed: int) -> Any:
        given = list(groups)
        parts = answer(dataset, given, fraction, seed)
        if given != groups:
            raise Mistake(
                "input-changed",
                "Afterwards, `groups` has changed, so it no longer lines up with the dataset.\n"
                "Do you shuffle or sort the caller's list, and not one of your own?",
            )
        return parts

    def val_groups(fraction: float, seed: int) -> int:
        train, val = (
            {groups[i] for i in part} for part in positions(split, dataset, fraction, seed)
        )
        if train & val:
            raise Mistake(
                "group-on-both-sides",
                f"With `groups={groups}`, group {min(train & val)} has rows in both parts.\nDo you "
                "choose among the rows, or among the distinct groups?",
            )
        return len(val)

    for seed in range(3):
        expect_share(partial(val_groups, seed=seed), len(set(groups)), fraction, "groups")
