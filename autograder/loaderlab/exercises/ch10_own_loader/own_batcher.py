from functools import partial
from typing import Any

from torch.utils.data import BatchSampler, DataLoader

from loaderlab.checking import kit
from loaderlab.exercises.ch10_own_loader.fixtures import build_without, expect_apart

exercise = kit.Exercise(
    "own_batcher",
    section="Working only when asked",
    hints=(
        "Collect indices in a list, one at a time. When is the list ready to be yielded?",
        "When the sampler ends, some indices may be left. Which two things decide what happens?",
        "The caller may keep a batch. What happens if you change a list after you yield it?",
    ),
)
build = partial(build_without, [BatchSampler, DataLoader])

ORDER = [4, 6, 0, 2, 5, 1, 3]


def expect_batches(answer: Any, order: list[int], *options: Any) -> None:
    size, drop_last, *_ = *options, False
    every = [order[start : start + size] for start in range(0, len(order), size)]
    expected = [batch for batch in every if len(batch) == size or not drop_last]
    with kit.unchanged(sampler=(given := list(order))):
        found = kit.one_pass(build(answer, given, *options), "your batcher")
    for batch in found:
        kit.expect_type(batch, list, "A batch", "a list of indices")
    kept = "drop-last-ignored", every, "What should `drop_last` do with a short batch?"
    advice = "Do you yield when your list has `batch_size` indices, and then start a new one?"
    kit.expect_batches(found, expected, [kept], advice=advice)
    batcher = build(answer, sampler := kit.Rotating(order), *options)
    if sampler.reads:
        seen = "Your `__init__` reads the sampler, but each pass needs a new order from it."
        raise kit.Mistake("same-order-each-epoch", seen)
    kit.expect_len(batcher, len(expected), "your batcher")
    if sampler.reads:
        raise kit.Mistake("extra-draws", "Your `__len__` loops over the sampler. Use its length.")


exercise.cases("Groups the indices.", expect_batches, (ORDER[:6], 2, False), ([9, 9, 0], 1, False))
exercise.cases("Keeps a short batch.", expect_batches, (ORDER, 3), (ORDER, 5), ([0], 5), ([], 2))
DROPS = (ORDER, 4, True), (ORDER[:4], 2, True), (ORDER, 3, True), ([1, 0], 5, True)
exercise.cases("Leaves it out with `drop_last`.", expect_batches, *DROPS, ([], 4, True))


@exercise.check
def every_pass(answer: Any) -> None:
    """Each pass makes one new pass over the sampler."""
    what = "a batcher whose sampler has a new order in each pass"
    for drop_last, end in ((False, 3), (True, 2)):
        batcher = build(answer, kit.Rotating(ORDER), 3, drop_last)
        first, found = kit.passes(batcher, what)
        starts = (
            ("same-order-each-epoch", first[:1], "Do you store the first pass?"),
            ("shared-position", [[3, 6, 0]], "Does each pass start with a new list?"),
        )
        expected, causes = [[6, 0, 2], [5, 1, 3], [4]][:end], kit.matching(found[:1], starts)
        advice = "Does each pass loop over the sampler again, and keep nothing from the last?"
        kit.expect_equal(found, expected, f"Pass 2 over {what}", causes, advice=advice)
    expect_apart(build(answer, [5, 3, 0, 1], 2), [[[5, 3], [0, 1]]] * 2, "your batcher")


@exercise.check
def lazy(answer: Any) -> None:
    """Reads only what the next batch needs, from a sampler that may have no length."""
    batcher = build(answer, sampler := kit.Stream(range(40)), 3)
    with kit.trying("the first batch, from a sampler that has no length"):
        next(iter(batcher))
    if sampler.reads > 3:
        seen = f"To give its first batch of 3, your batcher read {sampler.reads} indices."
        early = "Do you yield a full list at once, or only after you read the next index?"
        whole = "Do you make a list of the whole sampler first?"
        raise kit.Mistake("not-lazy", seen, early if sampler.reads == 4 else whole)
