from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, tensor
from torch.utils.data._utils import collate as torchs

from loaderlab.checking import kit
from loaderlab.exercises.ch10_own_loader.fixtures import refusal

exercise = kit.Exercise(
    "own_collate",
    section="A function that calls itself",
    hints=(
        "The first sample tells you which row of the table applies. Write one `if` for each row.",
        "The first fields of all the samples are also a list of samples. Which of your functions "
        "makes a batch from such a list?",
        "By default, `torch.tensor` makes float32 from Python floats. And `zip` has an option "
        "that raises an error if the lengths differ.",
    ),
    errors=(
        kit.KnownError(Exception, "a 0-d tensor|'(int|float|bool)' object (is not|has no)|too many "
                       "dimensions|only one element tensors|not a sequence|invalid data type",
                       "case-missing", "This line got a type of sample that it is not meant for. "
                       "Which row of the table applies to it?"),
    ),
)  # fmt: skip

A, B = tensor([1.0, 2, 3]), tensor([4.0, 5, 6])
AB = tensor([[1.0, 2, 3], [4, 5, 6]])


# `default_collate` looks this name up on each call, however the learner imported it.
@patch.object(torchs, "collate", refusal("default_collate"))
def collated(answer: Any, samples: list[Any]) -> Any:
    return kit.lend(answer, samples)


def expect_batch(answer: Any, samples: list[Any], expected: Any) -> None:
    found, what = collated(answer, samples), "Your `batch"
    if found is None:
        advice = f"Which of your tests is true for `{type(samples[0]).__name__}`? Does it return?"
        raise kit.Mistake("case-missing", f"{what}` is `None`.", advice)
    if kit.alike(found, {"low": tensor([1, 9]), "high": tensor([8, 2])}):
        seen = f"{what}` is `{found}`."
        raise kit.Mistake("keys-by-position", seen, "Do you get each value by its key?")
    expect_part(found, expected, what)


def expect_part(found: Any, expected: Any, path: str) -> None:
    what = f"{path}`"
    if isinstance(expected, Tensor):
        expect_values(found, expected, what)
    elif isinstance(expected, dict):
        for key, part in zip(expected, kit.expect_keys(found, expected, what)):
            expect_part(part, expected[key], f"{path}[{key!r}]")
    elif isinstance(expected[0], str):
        texts = list(kit.expect_type(found, list | tuple, what, "a list of strings"))
        advice = "Do strings have a case of their own?"
        kit.expect_equal(texts, expected, what, name="text-changed", advice=advice)
    else:
        if isinstance(found, Tensor):
            seen = f"{what} is {kit.describe(found)}, but it should hold one batch for each field."
            advice = "A list or a tuple holds separate fields. Which row of the table applies?"
            raise kit.Mistake("wrong-type", seen, advice)
        names = [f"field_{position}" for position in range(len(expected))]
        for position, field in enumerate(kit.expect_fields(found, names, what)):
            expect_part(field, expected[position], f"{path}[{position}]")


def expect_values(found: Any, expected: Tensor, what: str) -> None:
    if isinstance(found, list | tuple):
        seen = f"{what} is {kit.describe(found)}, but it should be {kit.describe(expected)}."
        advice = "These values are only gathered. Do you make a batch from them, with another call?"
        raise kit.Mistake("fields-not-collated", seen, advice)
    if expected.dtype == torch.bool and kit.same(found, expected) and found.dtype == torch.int64:
        seen = f"{what} has dtype int64, but it should be bool."
        raise kit.Mistake("wrong-dtype", seen, "A `bool` is an `int` too. Which test comes first?")
    kit.expect_equal(found, expected, what, kit.layout_causes(found, expected))
    if not torch.equal(found, expected):
        seen = f"{what} is `{found.tolist()}`, not `{expected.tolist()}`."
        raise kit.Mistake("precision-lost", seen, "Were the numbers float32 at an earlier step?")


exercise.cases(
    "Stacks tensors along a new first axis, and keeps their dtype.",
    expect_batch,
    ([A, B], AB),
    ([A.byte()], AB[:1].byte()),
    ([tensor([[7]]), tensor([[8]])], tensor([[[7]], [[8]]])),
    ([tensor(7), tensor(8)], tensor([7, 8])),
)
exercise.cases(
    "Makes tensors from ints, floats and bools, and leaves strings unchanged.",
    expect_batch,
    ([3, 0, 5], tensor([3, 0, 5])),
    ([0.1, 2.0], tensor([0.1, 2.0], dtype=torch.float64)),
    ([True, False], tensor([True, False])),
    (["cat", "dog"], ["cat", "dog"]),
)
exercise.cases(
    "Makes one batch for each field of a tuple or a list.",
    expect_batch,
    ([(A, 7), (B, 8), (A, 9)], [AB[[0, 1, 0]], tensor([7, 8, 9])]),
    ([(7, "a", A), (8, "bc", B)], [tensor([7, 8]), ["a", "bc"], AB]),
    ([[1, 2, 3], [4, 5, 6]], [tensor([1, 4]), tensor([2, 5]), tensor([3, 6])]),
    ([(A,)], [AB[:1]]),
)
exercise.cases(
    "Makes one batch for each key of a dict, and handles nested samples.",
    expect_batch,
    ([{"x": A, "y": 7}, {"x": B, "y": 8}], {"x": AB, "y": tensor([7, 8])}),
    (
        [({"box": (1, 2), "name": "a"}, A), ({"box": (3, 4), "name": "b"}, B)],
        [{"box": [tensor([1, 3]), tensor([2, 4])], "name": ["a", "b"]}, AB],
    ),
    (
        [{"low": 1, "high": 8}, {"high": 9, "low": 2}],
        {"low": tensor([1, 2]), "high": tensor([8, 9])},
    ),
)


@exercise.check
def different_lengths(answer: Any) -> None:
    """Raises an error if tuples or lists have different lengths."""
    for samples in ([[1, 2, 3], [4, 5]], [(1, 2), (3, 4), (5, 6, 7)]):
        advice = "Does your code compare the lengths? `zip` does that only with one of its options."
        with kit.expect_raises(Exception, "ragged-accepted", f"With `{samples}`", advice):
            collated(answer, samples)
