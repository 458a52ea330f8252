"""Probes for datasets and loaders: tagged rows, bounded loops, and the map-style contract."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from inspect import isclass, isfunction
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, IterableDataset, Sampler, default_collate

from loaderlab.checking.calls import call, snapshot
from loaderlab.checking.catalogue import entries
from loaderlab.checking.causes import Causes
from loaderlab.checking.explain import trying
from loaderlab.checking.tensors import (
    Wrong,
    alike,
    describe,
    expect_equal,
    expect_fields,
    expect_type,
)
from loaderlab.checking.verdict import Mistake


class TaggedRows(Dataset):
    """Items `(features, label)` that say which row they are, and a record of every fetch.

    Row `i` has the features `i, i + 0.125, i + 0.25, ...` and the label `[100 + i]`.
    """

    def __init__(self, rows: int, features: int = 3) -> None:
        self._features = tagged(rows, features)
        self._labels = self._features[:, :1] + 100
        self.fetched: list[Any] = []

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        item = self._features[index].clone(), self._labels[index].clone()
        self.fetched.append(index)
        return item


def tagged(rows: int, features: int = 3) -> Tensor:
    """The features of `TaggedRows`, as one table."""
    return torch.arange(rows).unsqueeze(1) + torch.arange(features) / 8


def row_ids(features: Tensor) -> list[int]:
    """Which tagged rows these features are, for one item or a batch."""
    return [round(tag) for tag in features[..., 0].reshape(-1).tolist()]


def take(iterable: Iterable[Any], most: int, what: str) -> list[Any]:
    """Everything in a learner's iterable. Set `most` well above what any finite answer gives."""
    items = list(islice(iterable, most + 1))
    if len(items) > most:
        raise Mistake("endless", f"{what} was still going after {most} items. When should it end?")
    return items


DATASET = ("__init__", "__len__", "__getitem__")


def build(answer: Any, *arguments: Any, methods: Iterable[str] = DATASET, **options: Any) -> Any:
    """An instance of a learner's class, which must define these methods."""
    expect_class(answer, *methods)
    before = dict(vars(answer))
    made = call(answer, *arguments, **options)
    for name in sorted(_read_by_methods(answer) - {*getattr(made, "__dict__", ())}):
        old, new = before.get(name), vars(answer).get(name)
        if old is not None and old is not new and snapshot(old) != snapshot(new):
            seen = f"A new object changes `{name}` for the earlier objects of your class too."
            raise Mistake("shared-state", seen, "Store it on `self`, not on the class.")
    return made


def _read_by_methods(answer: type) -> set[str]:
    """The names of the class's own that its methods use after `__init__`."""
    methods = (x for name, x in vars(answer).items() if name != "__init__" and isfunction(x))
    return {name for method in methods for name in method.__code__.co_names} & {*vars(answer)}


def build_stream(answer: Any, argument: Any, *methods: str) -> Any:
    """An instance of a learner's `IterableDataset`, which must define these methods too."""
    expect_class(answer, "__init__", "__iter__", *methods)
    if not issubclass(answer, IterableDataset):
        seen = "Your class does not inherit from `IterableDataset`, so a loader would index it."
        raise Mistake("not-iterable-dataset", seen)
    return build(answer, argument, methods=())


def expect_class(answer: Any, *methods: str) -> None:
    """Demand a class that defines these methods, and spot a near miss in their spelling."""
    if isfunction(answer):
        raise Mistake(
            "def-for-class",
            f"`{answer.__name__}` is a function, but it should be a class. Which keyword starts "
            "its first line?",
        )
    if not isclass(answer):
        raise Mistake("not-callable", f"`check` needs the class itself, not {describe(answer)}.")
    for method in methods:
        placeholders = [getattr(base, method, None) for base in (IterableDataset, Sampler)]
        if getattr(answer, method, None) not in (None, *placeholders):
            continue
        # Inside a class, Python renames `__len` to `_Name__len`.
        own = [name.removeprefix(f"_{answer.__name__}") for name in vars(answer)]
        bare = {name.strip("_").lower(): name for name in own if not hasattr(Dataset, name)}
        near = get_close_matches(method.strip("_"), bare, n=1, cutoff=0.65)
        if near:
            raise Mistake(
                "misspelled-method",
                f"Your class has `{bare[near[0]]}`, but Python looks for `{method}`, spelled "
                "exactly that way.",
            )
        if method != "__init__":
            name = f"{method.strip('_')}-missing"
            raise Mistake(
                name if name in entries() else "method-missing",
                f"Your class has no `{method}` method. If you wrote one, is it indented inside "
                "the class?",
            )


def fetch(dataset: Any, index: int, *fields: str) -> Any:
    """An item of a learner's dataset. If `fields` are named, it must be a tuple of that many."""
    with trying(f"item {index} of your dataset"):
        item = dataset[index]
    return expect_fields(item, fields, f"Item {index}") if fields else item


def expect_new_draw(dataset: Any, given: str, advice: str, name: str = "augmented-once") -> None:
    """Demand a new `x` in each of three fetches of `(x, y)`. `given` is "The transform"."""
    drawn = [snapshot(fetch(dataset, 0)[0]) for _ in range(3)]
    if len(set(drawn)) < len(drawn):
        seen = f"{given} gives a new result at each call, but two fetches of item 0 were the same."
        raise Mistake(name, seen, advice)


def expect_length(dataset: Any, length: int, given: str = "", *causes: Causes | Wrong) -> None:
    """Demand that length. `given` is what the call doesn't show: "a file of 5 rows"."""
    with trying("`len()` of your dataset"):
        found = len(dataset)
    what = f"Made from {given}, your dataset's length" if given else "Your dataset's length"
    advice = "Print what the length is taken from. Does it have one entry for each item?"
    expect_equal(found, length, what, *causes, name="wrong-length", advice=advice)


def expect_dataset(value: Any, what: str) -> Any:
    """Return the value if it has a length and items. A list will do."""
    if not (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        expect_type(value, (), what, "a dataset")
    if isinstance(value, tuple) and value and all(isinstance(part, Tensor) for part in value):
        seen = f"{what} is a tuple of tensors, not a dataset."
        raise Mistake("tensors-for-dataset", seen, "Which class gives one row at a time?")
    return value


def expect_end(dataset: Any) -> None:
    """Demand IndexError past the end, which is what stops a plain `for` loop."""
    length = len(dataset)
    try:
        dataset[length]
    except IndexError:
        return
    except (NameError, NotImplementedError):
        raise
    except Exception as error:
        outcome = f"raises `{type(error).__name__}`"
    else:
        outcome = "gives an item"
    raise Mistake(
        "no-index-error",
        f"Your dataset has {length} items, and index {length} {outcome}. It should raise "
        "`IndexError`: that is how `for item in dataset` knows where to stop.",
    )


def expect_usable(dataset: Any, collate: Callable[..., Any] = default_collate) -> None:
    """Demand an end, and that a DataLoader gives what indexing gives. Not for random items."""
    expect_end(dataset)
    with trying("your dataset in a `DataLoader`, with batches of 2"):
        batches = take(DataLoader(dataset, 2, collate_fn=collate), len(dataset), "The loader")
    for start, batch in zip(range(0, len(dataset), 2), batches):
        indices = range(start, min(start + 2, len(dataset)))
        if not alike(batch, collate([dataset[i] for i in indices])):
            raise Mistake(
                "loader-differs",
                f"Through a `DataLoader`, items {list(indices)} differ from what indexing gives. "
                "Does a fetch change something, or is there a `__getitems__`, perhaps inherited "
                "from `Subset`, that the loader calls instead of your `__getitem__`?",
            )
