from itertools import count
from typing import Any

import torch

from loaderlab.checking import kit

exercise = kit.Exercise(
    "cached_dataset",
    section="Do it once",
    hints=(
        "What could tell you whether you have seen an index before, and what its item was?",
        "Which is the same in every epoch: what `dataset` gives, or what `augment` makes of it?",
        "If `augment` changes the tensor that you store, what does the next epoch start from?",
    ),
    errors=(kit.KnownError(KeyError, "", "cache-miss", "That index is not in the cache yet."),),
)

# More than the 128 items of a plain `lru_cache`, and than the 1,024 of a larger one.
MANY = 1100


def pairs(size: int, first: float = 0.0) -> kit.Items:
    return kit.Items((torch.full((2,), first + index), 2 * index) for index in range(size))


def expect_items(answer: Any, size: int, first: float) -> None:
    cached = kit.build(answer, pairs(size, first), kit.add_100)
    kit.expect_length(cached, size)
    for index in (3, 0, 3, 1, 0):
        item, plain = kit.fetch(cached, index, "x", "y"), torch.full((2,), first + index)
        kit.expect_added(item, (plain, 2 * index), f"item {index}")
    kit.expect_usable(cached)


exercise.cases("Gives the right item at every fetch.", expect_items, (5, 10.0), (4, 20))


@exercise.check
def once_each(answer: Any) -> None:
    """Fetches an item when it is first needed, and never again."""
    cached = kit.build(answer, dataset := kit.Items([(torch.ones(2), 0)] * MANY), lambda x: x)
    kit.fetch(cached, 7)
    if set(dataset.fetched) - {7}:
        seen = f"To give item 7, you fetched {len(dataset.fetched)} items."
        advice = "Does `__init__` fill the cache? Store an item when it is first fetched."
        raise kit.Mistake("not-lazy", seen, advice)
    for index in [*range(MANY), *range(3), MANY - 1, MANY - 1]:
        cached[index]
    if (total := len(dataset.fetched)) != MANY:
        seen = f"For an epoch of {MANY:,} items and six repeats, you made {total:,} fetches."
        advice = "Do you store every item, and fetch it only once, when it is missing?"
        raise kit.Mistake("not-cached", seen, advice)


@exercise.check
def augments_again(answer: Any) -> None:
    """Calls `augment` once at every fetch, and protects the cache from it."""
    numbers = count(1)
    cached = kit.build(answer, pairs(3), lambda x: x + next(numbers))
    kit.expect_new_draw(cached, "`augment`", "Do you store the item after `augment`?")
    if (calls := next(numbers) - 1) != 3:
        seen = f"Three fetches made {calls} calls to `augment`."
        raise kit.Mistake("transformed-twice", seen, "Do you also call it when you store an item?")
    cached = kit.build(answer, pairs(3), lambda x: x.add_(100))
    if (found := [int(kit.fetch(cached, 1)[0][0]) for _ in range(3)]) != [101] * 3:
        seen = f"`augment` adds 100 in place. Three fetches of item 1 gave {found}, not always 101."
        advice = "Does `augment` get a copy of the stored tensor? A slice, `detach()` and"
        advice += " `Tensor(x)` make no copy: they share its memory."
        raise kit.Mistake("changes-at-fetch", seen, advice)
