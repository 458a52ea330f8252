from copy import deepcopy
from typing import Any

from torch import Tensor
from torch.utils.data import DataLoader

from loaderlab.checking.datasets import TaggedRows, row_ids, take
from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.tensors import expect_fields, expect_tensor
from loaderlab.checking.verdict import Mistake
from loaderlab.exercises.ch04_samplers import CHAPTER
from loaderlab.exercises.ch04_samplers.fixtures import (
    SAMPLER_ERRORS,
    expect_loader,
    expect_second_pass,
)

# fmt: off
exercise = Exercise(
    "planned_loader",
    CHAPTER,
    section="Batch samplers",
    hints=(
        "Loop over `plan` in your head. Does each turn give one index, or a whole batch of them?",
        "A sampler need not be a `Sampler`: anything that can be looped over will do. Which "
        "argument of `DataLoader` expects what `plan` gives, and which others must then stay out?",
    ),
    errors=(
        KnownError(TypeError, "list indices must be integers", "batch-sampler-as-sampler",
                   "The dataset was given a whole list as one index. Which argument makes the "
                   "loader fetch a list's rows one by one?"),
        *SAMPLER_ERRORS,
    ),
)
# fmt: on

EVEN = [[4, 1], [6, 0], [2, 5]]
UNEVEN = [[5, 0, 3, 6], [2], [5, 5, 1], [2]]


def make(answer: Any, dataset: Any, plan: list[list[int]]) -> DataLoader:
    with trying(f"`planned_loader(dataset, {plan})`"):
        return expect_loader(answer(dataset, deepcopy(plan)))


def rows_of(loader: DataLoader, plan: list[list[int]]) -> list[list[int]]:
    with trying(f"a pass over your loader, for the plan {plan}"):
        batches = take(loader, 100, "Your loader")
    rows = []
    for batch in batches:
        features, _ = expect_fields(batch, ("features", "labels"), "Your batch")
        if isinstance(features, Tensor) and features.ndim == 3:
            raise Mistake(
                "batch-sampler-as-sampler",
                f"For the plan {plan}, a batch's features have shape {tuple(features.shape)}, not "
                f"{(len(plan[0]), 3)}. The loader took each list for a single index, and added a "
                "batch axis in front. Which argument takes whole batches?",
            )
        ids = row_ids(expect_tensor(features, "A batch's `features`"))
        expect_tensor(features, "A batch's `features`", shape=(len(ids), 3))
        rows.append(ids)
    return rows


def expect_plan(found: list[list[int]], plan: list[list[int]]) -> None:
    if found == plan:
        return
    seen = f"For the plan {plan}, your loader's batches hold the rows {found}."
    rows, planned = sum(found, []), sum(plan, [])
    if rows == planned:
        raise Mistake("plan-flattened", f"{seen} The order is right, but the batches are cut anew.")
    if sorted(rows) == sorted(planned):
        raise Mistake("order-changed", f"{seen} Batches, and their rows, keep the plan's order.")
    if rows == list(range(len(rows))) and rows:
        raise Mistake("plan-ignored", f"{seen} That is the dataset's order. Where does `plan` go?")
    if len(rows) < len(planned):
        raise Mistake("rows-lost", f"{seen} Every index in the plan counts, even a repeated one.")
    raise Mistake(None, seen)


@exercise.check
def even_plan(answer: Any) -> None:
    """Gives the planned batches."""
    expect_plan(rows_of(make(answer, TaggedRows(7), EVEN), EVEN), EVEN)


@exercise.check
def uneven_plan(answer: Any) -> None:
    """Follows a plan with uneven batches and repeats, a row at a time."""
    items = [TaggedRows(7)[row] for row in range(7)]
    expect_plan(rows_of(make(answer, items, UNEVEN), UNEVEN), UNEVEN)


@exercise.check
def every_epoch(answer: Any) -> None:
    """Repeats the plan in each epoch, and knows its length."""
    loader = make(answer, TaggedRows(7), EVEN)
    rows_of(loader, EVEN)
    second = rows_of(loader, EVEN)
    expect_second_pass(second, "loader")
    expect_plan(second, EVEN)
    with trying("`len()` of your loader"):
        length = len(loader)
    if length != len(EVEN):
        raise Mistake("wrong-length", f"For a plan of 3 batches, your loader's length is {length}.")
