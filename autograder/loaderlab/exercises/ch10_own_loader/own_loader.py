from copy import deepcopy
from functools import partial
from typing import Any

from torch.utils.data import DataLoader

from loaderlab.checking import kit
from loaderlab.exercises.ch10_own_loader.fixtures import build_without, expect_apart

exercise = kit.Exercise(
    "own_loader",
    section="The loader itself",
    hints=(
        "Follow one batch. What does the batcher give you, and what does `collate` need?",
        "`__init__` only has to store the three parts. Which of them knows the length?",
    ),
    errors=(
        kit.KnownError(TypeError, "'list' object cannot be interpreted", "assumes-dataset-kind",
                       "A dataset takes one index at a time, not a list of them."),
    ),
)  # fmt: skip
build = partial(build_without, [DataLoader])

LETTERS, BATCHES = "abcdefg", [[4, 0, 2], [6, 1, 1], [3]]
GIVEN = "The dataset is the letters a to g, and `collate` joins its samples into one string."
WRONG_PASSES = (
    ("collate-not-passed", [[*"eac"], [*"gbb"], ["d"]], "Where do you call `collate`?"),
    ("indices-for-items", ["402", "611", "3"], "Those are indices. Where do you use the dataset?"),
    ("order-changed", ["ace", "bbg", "d"], "The samples should keep the batcher's order."),
    ("shared-position", ["eac", "eacgbb", "eacgbbd"], "When do you start a new list of samples?"),
    ("collate-needs-list", [*"eacgbbd"], "Call `collate` once per batch, not once per sample."),
)


def join(samples: Any) -> str:
    if not isinstance(samples, list):
        seen = f"You gave `collate` {kit.describe(samples)}. It takes one list of samples."
        raise kit.Mistake("collate-needs-list", seen)
    return "".join(map(str, samples))


def expect_batches(answer: Any, batches: kit.Epoch, expected: list[str]) -> None:
    loader = build(answer, kit.Items(LETTERS), kit.Rotating(deepcopy(batches)), join)
    found, what = kit.one_pass(loader, "your loader"), f"{GIVEN} For `{batches}`, a pass"
    advice = "For each list of indices, do you fetch every item, and then collate and yield?"
    kit.expect_equal(found, expected, what, WRONG_PASSES, advice=advice)
    kit.expect_len(loader, len(batches), "your loader")


def expect_single(answer: Any) -> None:
    found = kit.one_pass(build(answer, [("x", 7)], [[0]], lambda samples: samples), "your loader")
    advice = "Does `collate` get a list of whole samples, also when there is only one?"
    kit.expect_equal(found, [[("x", 7)]], "What `collate` got", advice=advice)


exercise.cases(
    "Yields one collated batch for each list of indices, and has that length.",
    expect_batches,
    (BATCHES, ["eac", "gbb", "d"]),
    ([[0], [1], [2], [3], [0]], [*"abcda"]),
    ([], []),
)
exercise.cases("Keeps a single sample whole.", expect_single, ())


@exercise.check
def every_pass(answer: Any) -> None:
    """Reads the batcher and the dataset again in every pass."""
    loader = build(answer, dataset := [*LETTERS], kit.Rotating(deepcopy(BATCHES)), join)
    kit.one_pass(loader, "your loader")
    dataset[:] = LETTERS.upper()
    found = kit.later_pass(loader, "your loader")
    what = "Then the batcher gave a new order, and the dataset capital letters. Your second pass"
    wrong = (
        ("same-order-each-epoch", ["EAC", "GBB", "D"], "Do you keep the first pass's indices?"),
        ("augmented-once", ["gbb", "d", "eac"], "Do you keep the first pass's samples?"),
        ("replays-first-pass", ["eac", "gbb", "d"], "Do you keep the first pass's batches?"),
    )
    advice = "Do you store indices, samples or batches for the next pass?"
    kit.expect_equal(found, ["GBB", "D", "EAC"], f"{GIVEN} {what}", wrong, advice=advice)
    loader = build(answer, kit.Items(LETTERS), [[0], [1, 2]], join)
    expect_apart(loader, [["a", "bc"]] * 2, "your loader")


@exercise.check
def lazy(answer: Any) -> None:
    """Does no work for a batch until that batch is needed."""
    dataset, batcher = kit.Items(range(7)), kit.Rotating(deepcopy(BATCHES))
    loader = build(answer, dataset, batcher, join)
    kit.expect_len(loader, 3, "a new loader of 3 batches")
    if dataset.fetched:
        raise kit.Mistake("not-lazy", "Your `__init__` or your `__len__` fetches items.")
    with kit.trying("the first batch of your loader"):
        next(iter(loader))
    if len(dataset.fetched) > 3 or batcher.reads > 1:
        seen = f"For one batch of 3, you fetched {dataset.fetched} and read {batcher.reads} lists."
        raise kit.Mistake("not-lazy", seen, "Do you make a list of all batches before you yield?")
