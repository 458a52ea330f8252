"""Probes for a learner's loader, sampler or stream: its passes, its batches and its rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence, Sized
from typing import Any

from torch.utils.data import DataLoader

from loaderlab.checking.calls import snapshot
from loaderlab.checking.causes import Causes
from loaderlab.checking.datasets import row_ids, take
from loaderlab.checking.explain import trying
from loaderlab.checking.tensors import (
    Wrong,
    describe,
    expect_equal,
    expect_fields,
    expect_tensor,
    expect_type,
    same,
)
from loaderlab.checking.verdict import Mistake

Epoch = list[list[int]]


def expect_loader(value: Any, what: str = "Your result") -> DataLoader:
    if hasattr(value, "__next__"):
        seen = f"{what} is an iterator, which lasts for one pass."
        raise Mistake("single-use", seen, "Do you return the `DataLoader` itself?")
    return expect_type(value, DataLoader, what, "a `DataLoader`")


def one_pass(iterable: Any, what: str, most: int = 1000) -> list[Any]:
    """Everything that one loop over it gives. `what` names it: "your sampler"."""
    with trying(f"a pass over {what}"):
        return take(iterable, most, f"A pass over {what}")


def later_pass(iterable: Any, what: str, most: int = 1000) -> list[Any]:
    """Another pass over something whose first pass wasn't empty."""
    if items := one_pass(iterable, what, most):
        return items
    raise Mistake(
        "single-use",
        f"The first pass over {what} works, but the next one is empty.",
        "One pass uses up an iterator or a generator. What would give each pass a new one?",
    )


def passes(iterable: Any, what: str, count: int = 2, most: int = 1000) -> Iterator[list[Any]]:
    """That many passes, each made when it is asked for."""
    yield (first := one_pass(iterable, what, most))
    for _ in range(count - 1):
        yield (later_pass if first else one_pass)(iterable, what, most)


def expect_len(iterable: Any, length: int, what: str = "your sampler", *causes: Wrong) -> None:
    with trying(f"`len()` of {what}"):
        found = len(iterable)
    advice = "Does `__len__` count exactly what one pass yields, with and without a rest?"
    expect_equal(found, length, f"`len()` of {what}", *causes, name="wrong-length", advice=advice)


def read_epoch(loader: Any, what: str = "your loader", *, again: bool = False) -> Epoch:
    """One pass over a loader of `TaggedRows`, as the row ids in each batch."""
    batches = (later_pass if again else one_pass)(loader, what, 100)
    return [_rows_of(batch, what) for batch in batches]


def read_epochs(loader: Any, what: str = "your loader", count: int = 2) -> Iterator[Epoch]:
    expect_loader(loader, what.capitalize())
    return (read_epoch(loader, what, again=number > 0) for number in range(count))


def _rows_of(batch: Any, what: str) -> list[int]:
    features, labels = expect_fields(batch, ("features", "labels"), f"A batch from {what}")
    if expect_tensor(features, f"The first field of a batch from {what}").ndim != 2:
        raise Mistake(
            "wrong-shape",
            f"A batch's features should have two axes, but {what} gives {describe(features)}.",
            "What was it given as its dataset and its `batch_size`?",
        )
    if not same(labels, features[:, :1] + 100):
        seen = f"In a batch from {what}, features come with the labels of other rows."
        raise Mistake("batch-misaligned", seen)
    return row_ids(features)


def read_numbers(batches: Iterable[Any]) -> Epoch:
    """The batches of a dataset whose items are numbers, as lists."""
    return [expect_tensor(batch, "A batch").reshape(-1).tolist() for batch in batches]


def sizes(batches: Iterable[Sized]) -> list[int]:
    return [len(batch) for batch in batches]


def flat(batches: Iterable[Iterable[Any]]) -> list[Any]:
    return [row for batch in batches for row in batch]


def cut(count: int, batch_size: int) -> list[int]:
    """The sizes of the batches that `count` samples fill, with a short one last."""
    return [min(batch_size, count - start) for start in range(0, count, batch_size)]


def lost_and_extra(
    found: Iterable[Hashable], wanted: Iterable[Hashable]
) -> tuple[list[Any], list[Any]]:
    """What is missing and what is too much, in any order, counting repeats."""
    have, want = Counter(found), Counter(wanted)
    return list((want - have).elements()), list((have - want).elements())


def row_causes(found: Sequence[Any], wanted: Sequence[Any]) -> Causes:
    """How two lists of rows differ: in order, by lost rows, or by repeated ones."""
    found, wanted = [snapshot(row) for row in found], [snapshot(row) for row in wanted]
    lost, extra = lost_and_extra(found, wanted)
    if not lost and not extra and found != wanted:
        yield "order-changed", "Every item is there, but in another order. Do you shuffle or sort?"
    if lost and not extra:
        yield "rows-lost", f"Missing: {_some(lost)}. Follow the first one through your code."
    if extra and set(extra) <= set(wanted):
        yield "rows-repeated", f"These come too often: {_some(extra)}."


def _some(rows: list[str]) -> str:
    return ", ".join(f"`{row:.40}`" for row in rows[:6]) + " and more" * (len(rows) > 6)


def size_causes(found: list[int], expected: list[int]) -> Causes:
    """Why batches have these sizes, where they should have the expected ones."""
    if 0 in found and [size for size in found if size] == expected:
        yield "empty-batch", "When nothing is left over, is another batch needed?"
    elif found == expected[:-1] and (len(expected) == 1 or expected[-1] < expected[0]):
        yield "last-batch-lost", "The short last batch is missing. Is it dropped, or never added?"
    elif found == expected[:1] and len(expected) > 2:
        yield "first-batch-only", "There is only one batch. What ends your loop?"
    elif found[:1] != expected[:1] and (sum(found) == sum(expected) or set(found) == {1}):
        advice = "Which line decides when a batch is full? Does it use the given batch size?"
        yield "wrong-batch-size", advice


def expect_batches(found: Epoch, wanted: Epoch, *causes: Causes | Wrong, advice: str) -> None:
    """Demand exactly these batches, as lists of rows."""
    common = _cutting_causes(found, wanted), size_causes(sizes(found), sizes(wanted))
    by_row = row_causes(flat(found), flat(wanted))
    expect_equal(found, wanted, "Your list of batches", *causes, *common, by_row, advice=advice)


def _cutting_causes(batches: Epoch, wanted: Epoch) -> Causes:
    found, rows = flat(batches), flat(wanted)
    if len({id(batch) for batch in batches}) < len(batches):
        yield "list-reused", "The batches are all the same list. Where do you start a new one?"
    elif len(batches) > 1 and any(rows.count(x) == 1 and x in batches[0] for x in batches[1]):
        advice = "The batches overlap. Does each start where the last one stopped, with a new list?"
        yield "batches-overlap", advice
    elif found != rows and found == list(range(len(rows))) and len(found) > 1:
        yield "indices-for-items", "Those are positions. How do you get the item at a position?"


def expect_epoch(
    epoch: Epoch, rows: Iterable[int], wanted: list[int], *causes: Wrong, what: str = "your loader"
) -> None:
    """Demand batches of the `wanted` sizes in any order, of these rows, with no row twice."""
    if not set(flat(epoch)) <= set(rows):
        seen = f"{what.capitalize()} gives samples from another dataset."
        raise Mistake("wrong-dataset", seen, "Are the datasets, or the loaders, mixed up?")
    found, what = sorted(sizes(epoch), reverse=True), f"The list of batch sizes from {what}"
    advice = "Does the loader get the whole dataset, and `batch_size` unchanged?"
    expect_equal(found, wanted, what, *causes, size_causes(found, wanted), advice=advice)
    if len(set(flat(epoch))) < sum(wanted):
        seen = f"One epoch has a row twice: `{epoch}`."
        raise Mistake("rows-repeated", seen, "Can your way to draw rows repeat one?")
