from itertools import count
from typing import Any

from loaderlab.checking import kit
from loaderlab.exercises.ch06_images.fixtures import Gallery, subset_causes

exercise = kit.Exercise(
    "split_transforms",
    section="Augment the training split only",
    hints=(
        "Which object calls the transform? How many transforms can one such object hold?",
        "You need two of those objects. Neither can be the one that you were given.",
        "The training indices are those of `range(len(dataset))` that are not in `val_indices`.",
    ),
)

# The hundreds of a pixel say which transforms it met, and the rest says which image it is from.
TRAIN, VAL = 100, 1000
MARKING = (lambda x: x + TRAIN), (lambda x: x + VAL)


def split(answer: Any, dataset: Gallery, held: list[int], transforms: Any = MARKING) -> Any:
    parts = kit.expect_fields(kit.lend(answer, dataset, held, *transforms), ("train", "val"))
    return [kit.expect_dataset(part, "One part") for part in parts]


def read(part: Any, what: str) -> tuple[list[int], set[int]]:
    """Which images the part holds, and the marks that they have."""
    ids, marks = [], set()
    for item in kit.one_pass((part[i] for i in range(len(part))), f"`{what}`", 50):
        image, label = kit.expect_fields(item, ("image", "label"), f"An item of `{what}`")
        value = int(kit.expect_tensor(image, f"An image of `{what}`", shape=(1, 2, 3))[0, 0, 0])
        ids.append(value % TRAIN)
        marks.add(value - ids[-1])
        if label != 50 + ids[-1]:
            seen = f"In `{what}`, image {ids[-1]} has the wrong label."
            raise kit.Mistake("wrong-label", seen, "Is it from the same item, and not transformed?")
    return ids, marks


def expect_rows(answer: Any, size: int, held: list[int]) -> None:
    (train, _), (val, _) = map(read, split(answer, Gallery(size), held), ("train", "val"))
    rest = sorted(set(range(size)) - set(held))
    seen = f"Your `train` has the items {train}, and your `val` has {val}."
    if sorted(train) == sorted(held) and sorted(val) == rest:
        raise kit.Mistake("splits-swapped", seen, "Which should come first in your result?")
    if val != held:
        name = "order-changed" if sorted(val) == sorted(held) else "rows-ignored"
        raise kit.Mistake(name, seen, "Does `val` get `val_indices` itself, with no sort or set?")
    if set(train) & set(held):
        raise kit.Mistake("split-overlap", seen, "Does `train` skip each index in `val_indices`?")
    if sorted(train) != rest:
        name = "rows-lost" if len(train) < len(rest) else "rows-repeated"
        raise kit.Mistake(name, seen, "Do you test each index of the whole dataset, once?")


SPLITS = (7, [5, 1]), (10, [9, 0, 4]), (3, list[int]())
exercise.cases("Puts every item in the right split.", expect_rows, *SPLITS)


@exercise.check
def own_transforms(answer: Any) -> None:
    """Gives each split its own transform."""
    parts = split(answer, Gallery(7), [5, 1])
    (_, train), (_, val) = map(read, parts, ("train", "val"))
    if (train, val) != ({TRAIN}, {VAL}):
        seen = f"Here `train_transform` adds {TRAIN} to each pixel, and `val_transform` {VAL}. "
        seen += f"Your `train` adds {sorted(train)}, and your `val` adds {sorted(val)}."
        raise kit.blame(seen, causes(train, val, parts), advice="Which one does each split get?")


def causes(train: set[int], val: set[int], parts: Any) -> kit.Causes:
    if (train, val) == ({VAL}, {TRAIN}):
        yield "transforms-swapped", "Each split has the transform of the other one."
    elif val in ({TRAIN}, {TRAIN + VAL}):
        yield "validation-random", "`val` uses `train_transform`. Do both share one dataset?"
    elif train == {VAL}:
        yield "shared-parent", "Both use `val_transform`. Do they share a dataset, or a variable?"
    elif {0} in (train, val):
        yield from [*subset_causes(parts)] or [("never-augmented", "Where do you attach each one?")]
    elif train - {0, TRAIN, VAL} or val - {0, TRAIN, VAL}:
        yield "transformed-twice", "Do you both set `.transform` and wrap the dataset?"


@exercise.check
def every_fetch(answer: Any) -> None:
    """Transforms again at every fetch."""
    calls = count()
    for part in split(answer, Gallery(4), [2], [lambda x: x + next(calls)] * 2):
        kit.expect_new_draw(part, "The transform", "Do you store its results? When should it run?")


@exercise.check
def original_kept(answer: Any) -> None:
    """Does not change the dataset, and works in a `DataLoader`."""
    dataset = Gallery(6)
    for part in split(answer, dataset, [4, 0, 3]):
        kit.expect_usable(part)
    if read(dataset, "dataset") != (list(range(6)), {0}):
        seen = "After the split, the dataset that you were given has different items."
        raise kit.Mistake("input-changed", seen, "Do you change a copy of it, or the original?")
