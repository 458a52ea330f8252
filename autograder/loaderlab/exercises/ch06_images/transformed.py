from itertools import count
from typing import Any

import torch
from PIL import Image
from torch.utils.data import Subset

from loaderlab.checking import kit
from loaderlab.exercises.ch06_images.fixtures import Gallery, subset_causes

exercise = kit.Exercise(
    "transformed",
    section="A new draw at every fetch",
    hints=(
        "`__init__` runs once, and `__getitem__` at every fetch. Which should call the transform?",
        "You need only two things from the wrapped dataset: its length, and an item.",
    ),
)


def expect_items(answer: Any, dataset: Any) -> None:
    before = [(x.clone(), y) for x, y in dataset]
    wrapped = kit.build(answer, dataset, kit.add_100)
    kit.expect_length(wrapped, len(before))
    items = [kit.fetch(wrapped, index, "transform(x)", "y") for index in range(len(before))]
    if not kit.alike(list(dataset), before):
        seen = "After your class wraps it, the dataset itself gives different items."
        raise kit.Mistake("input-changed", seen, "Do you set its `transform`, or write into it?")
    for index, (item, plain) in enumerate(zip(items, before)):
        if kit.same(item[1], plain[0] + 100):
            raise kit.Mistake("fields-swapped", "Your item has the label first and `x` second.")
        held = getattr(wrapped, "__dict__", {}).values() if kit.same(item[0], plain[0]) else ()
        kit.expect_added(item, plain, f"item {index}", subset_causes(held))
    if isinstance(dataset, Subset):  # It has a batched fetch, which must not bypass the wrapper.
        kit.expect_usable(wrapped)
    other = kit.build(answer, dataset, torch.neg)
    if not kit.alike([wrapped[0][0], other[0][0]], [before[0][0] + 100, -before[0][0]]):
        seen = "Two wrappers around one dataset do not each use their own transform."
        raise kit.Mistake("shared-state", seen, "Do you store the transform on `self`?")


@exercise.check
def items(answer: Any) -> None:
    """Transforms each `x`, and does not change the labels or the wrapped dataset."""
    pairs = [(torch.full((2,), 1.5), 8), (torch.full((2,), 2.5), 0)]
    galleries = Subset(Gallery(7), [5, 0, 3]), Gallery(5), Gallery(2, transform=torch.neg)
    for dataset in (*galleries, [list(pair) for pair in pairs], pairs):
        expect_items(answer, dataset)


@exercise.check
def any_items(answer: Any) -> None:
    """Gives `x` to the transform as it is, even a PIL image."""
    wrapped = kit.build(answer, [(Image.new("L", (3, 2)), "coat")], lambda x: [x])
    with kit.blaming("assumes-tensor", "Here `x` is a PIL image and `y` is text. Convert neither."):
        x, y = kit.fetch(wrapped, 0, "transform(x)", "y")
        if not (isinstance(x, list) and isinstance(x[0], Image.Image) and y == "coat"):
            raise kit.Mistake(None, "Item 0 is not `(transform(x), y)`.")


@exercise.check
def every_fetch(answer: Any) -> None:
    """Does its work again at every fetch."""
    calls = count()
    wrapped = kit.build(answer, Gallery(4), lambda x: x + next(calls))
    kit.expect_new_draw(wrapped, "The transform", "Do you store its results? When should it run?")
    wrapped = kit.build(answer, Gallery(4), lambda x: x + torch.rand(x.shape))
    kit.expect_new_draw(wrapped, "A random transform", "Do you set a seed?", "same-every-epoch")
    wrapped = kit.build(answer, Gallery(4, transform=lambda x: x + next(calls)), kit.add_100)
    kit.expect_new_draw(wrapped, "The wrapped dataset", "Do you store its items?")
