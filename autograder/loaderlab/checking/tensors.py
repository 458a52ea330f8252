"""Probes for what an answer returns: its type, shape, dtype and values."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from inspect import isroutine
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Subset, TensorDataset

from loaderlab.checking.calls import brief
from loaderlab.checking.causes import Causes, blame
from loaderlab.checking.verdict import Comparison, Grid, Mistake

# Rows of `(name, the result that this mistake would give, advice)`.
Wrong = Iterable[tuple[str, Any, str]]

SHOWN_ROWS, SHOWN_COLUMNS = 8, 10
DTYPE_SOURCES = {
    torch.float64: "NumPy, pandas and the dtype `float` all give float64. Where do you convert?",
    torch.float32: "Which dtype do you ask for? `/`, `zeros`, `ones` and `Tensor` give floats.",
    torch.int64: "Python's whole numbers give int64, and `zeros_like` copies a dtype. Choose one.",
}


def describe(value: Any) -> str:
    """A value in a few words, to follow "is": "a float64 tensor of shape (3, 2)"."""
    if value is None:
        return "`None`"
    if isinstance(value, Tensor):
        text = f"{_dtype_name(value.dtype)} tensor of shape {tuple(value.shape)}"
    elif isinstance(value, np.ndarray):
        text = f"NumPy array of shape {value.shape}"
    elif isinstance(value, list | tuple | dict) or type(value) in (Subset, TensorDataset):
        text = f"`{type(value).__name__}` of length {len(value)}"
    else:
        text = f"`{type(value).__name__}`"
    return ("an " if text.lstrip("`")[0].lower() in "aeio" else "a ") + text


def expect_type(value: Any, kind: Any, what: str, wanted: str) -> Any:
    """Return the value if it is an instance of `kind`, which `wanted` puts in words.

    Here and below, `what` starts a sentence: "Your mask".
    """
    if isinstance(value, kind):
        return value
    if value is None:
        raise Mistake("returns-none", f"{what} is `None`, not {wanted}. Is a `return` missing?")
    advice = "A function gives its result only when you call it." if isroutine(value) else ""
    raise Mistake("wrong-type", f"{what} is {describe(value)}, but it should be {wanted}.", advice)


def expect_fields(value: Any, names: Sequence[str], what: str = "Your result") -> tuple[Any, ...]:
    """Return the fields of a tuple or list that has one for each name."""
    wanted = f"a tuple `({', '.join(names)})`"
    if len(expect_type(value, tuple | list, what, wanted)) != len(names):
        raise Mistake("wrong-fields", f"{what} is {describe(value)}, but it should be {wanted}.")
    return tuple(value)


def expect_keys(value: Any, keys: Collection[str], what: str = "Your result") -> list[Any]:
    """Return the values of a dict that has exactly these keys, in their order."""
    if set(expect_type(value, Mapping, what, "a dict")) != set(keys):
        seen = f"{what} has the keys `{list(value)}`, but it should have `{list(keys)}`."
        advice = "Compare their spelling. Is one missing, or is there one too many?"
        raise Mistake("wrong-keys", seen, advice)
    return [value[key] for key in keys]


def expect_tensor(
    value: Any, what: str, *, shape: Sequence[int] | None = None, dtype: torch.dtype | None = None
) -> Tensor:
    """Return the value if it is a tensor, of the shape and dtype where those are given."""
    tensor: Tensor = expect_type(value, Tensor, what, "a tensor")
    if shape is not None and tensor.shape != tuple(shape):
        raise Mistake("wrong-shape", *_shape_fault(what, tensor, shape))
    if dtype is not None and tensor.dtype != dtype:
        raise Mistake(
            "wrong-dtype",
            f"{what} has dtype {_dtype_name(tensor.dtype)}, but it should be {_dtype_name(dtype)}.",
            DTYPE_SOURCES.get(tensor.dtype, "Which line should convert it?"),
        )
    return tensor


def expect_equal(
    value: Any,
    expected: Any,
    what: str,
    *causes: Causes | Wrong,
    name: str | None = "wrong-values",
    advice: str = "",
) -> None:
    """Demand that value: plain data, or a tensor with its shape and dtype.

    `causes` are read only if the value differs. `name` and `advice` are for what none explains.
    """
    fitting = [matching(value, group) for group in causes]
    if not isinstance(expected, Tensor):
        if value != expected:
            seen = f"{what} is `{brief(value)}`, but it should be `{brief(expected)}`."
            raise blame(seen, *fitting, name=name, advice=advice)
    elif same(expect_tensor(value, what), expected):
        expect_tensor(value, what, dtype=expected.dtype)
    else:
        seen = f"{what} has the wrong values."
        if value.shape != expected.shape:
            name, (seen, advice) = "wrong-shape", _shape_fault(what, value, expected.shape)
        raise blame(seen, *fitting, name=name, advice=advice, comparison=compare(value, expected))


def expect_ints(values: Iterable[Any], what: str, *, plain: bool = False) -> list[int]:
    """Return the values as `int`s. Unless they must be `plain`, NumPy's and torch's will do."""
    if set(map(type, values := list(values))) <= {int}:
        return values
    numbers = []
    for value in values:
        numbers.append(number := value.tolist() if hasattr(value, "tolist") else value)
        if type(value if plain else number) is int:
            continue
        seen = f"In {what}, one item is {describe(value)}, but each should be an `int`."
        if type(number) is int:
            raise Mistake("not-python-ints", seen, "Which method gives plain Python numbers?")
        if isinstance(number, str) or not isinstance(number, Iterable):
            raise Mistake("wrong-type", seen, "Do you give row numbers? Flags and weights are not.")
        advice = "Do you give the numbers one at a time, and not as a whole list?"
        if isinstance(number, list) and len(number) == 1:
            advice += " `nonzero` and `argwhere` give shape `(K, 1)`, with one axis too many."
        raise Mistake("list-for-index", seen, advice)
    return numbers


def alike(value: Any, expected: Any) -> bool:
    """Whether two items or batches hold the same values, however deeply they are nested."""
    if isinstance(expected, Tensor):
        return same(value, expected)
    if isinstance(expected, dict):
        keys_match = isinstance(value, dict) and value.keys() == expected.keys()
        return keys_match and all(alike(value[key], expected[key]) for key in expected)
    if isinstance(expected, list | tuple):
        length_matches = isinstance(value, list | tuple) and len(value) == len(expected)
        return length_matches and all(map(alike, value, expected))
    return bool(value == expected)


def matching(found: Any, rows: Causes | Wrong, equal: Callable[..., bool] = alike) -> Causes:
    """The causes whose result is what was found. A row with no result fits as it is."""
    for name, *result, advice in rows:
        if not result or equal(found, result[0]):
            yield name, advice


def layout_causes(found: Tensor, expected: Tensor, other_size: str = "") -> Causes:
    """A batch's right values, differently arranged. `other_size` is advice for any other size."""
    if len(expected) == 1 and same(found, expected.squeeze()):
        yield "batch-axis-lost", "A batch of one sample lost its first axis. Do you `squeeze` it?"
    elif same(found.squeeze(), expected.squeeze()):
        yield "wrong-shape", "The values are right. Where is an axis of size 1 added, or left out?"
    elif expected.ndim == 2 and same(found, expected.T):
        yield "axes-swapped", "Rows and columns have changed places. Which step sets the axes?"
    elif expected.ndim > 1 and same(found, expected.flatten(0, 1)):
        yield "concatenated", "`+=` and `cat` join samples end to end. Each needs its own row."
    elif found.shape == expected.shape and sorted(found.tolist()) == sorted(expected.tolist()):
        yield "order-changed", "The rows are in another order. Do you sort or shuffle them?"
    elif found.ndim == expected.ndim and found.shape != expected.shape and other_size:
        yield "wrong-shape", other_size
    elif found.ndim and found.shape[1:] == expected.shape[1:] and len(found) != len(expected):
        name = "rows-lost" if len(found) < len(expected) else "rows-repeated"
        yield name, "Does each sample add exactly one row, to a list that starts empty?"


def same(value: Any, expected: Tensor) -> bool:
    """Whether the value is a tensor of that shape and those values, whatever its dtype."""
    if not isinstance(value, Tensor) or value.shape != expected.shape:
        return False
    # Most values are exactly right, and that is much quicker to see.
    comparable = value.dtype == expected.dtype and value.is_cpu
    return (comparable and torch.equal(value, expected)) or bool(_close(value, expected).all())


def compare(yours: Tensor, expected: Tensor) -> Comparison:
    """Both tensors as grids. Large ones are cut to a window that holds the first difference."""
    top = left = 0
    differs = torch.zeros(0, 0, dtype=torch.bool)
    if yours.shape == expected.shape:
        differs = _as_matrix(~_close(yours, expected))
    if differs.any():
        row, column = differs.nonzero()[0].tolist()
        top, left = row - row % SHOWN_ROWS, column - column % SHOWN_COLUMNS
    window = slice(top, top + SHOWN_ROWS), slice(left, left + SHOWN_COLUMNS)
    marked = frozenset((r, c) for r, c in differs[window].nonzero().tolist())

    def grid(label: str, tensor: Tensor) -> Grid:
        part = _as_matrix(tensor)[window]
        caption = f"{label} {tuple(tensor.shape)}"
        if part.numel() < tensor.numel():
            caption += f", part from row {top}, column {left}"
        return Grid(caption, [[_cell(x) for x in row] for row in part.tolist()], marked)

    return Comparison(grid("yours", yours), grid("expected", expected))


def _close(yours: Tensor, expected: Tensor) -> Tensor:
    tolerance = 1e-5 if expected.is_floating_point() else 0
    values = yours.detach().cpu().double()
    return torch.isclose(values, expected.double(), tolerance, tolerance, equal_nan=True)


def _as_matrix(tensor: Tensor) -> Tensor:
    return torch.atleast_2d(tensor.detach()).flatten(end_dim=-2)


def _cell(value: float) -> str:
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def _dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def _shape_fault(what: str, tensor: Tensor, shape: Sequence[int]) -> tuple[str, str]:
    """What was seen, and advice."""
    seen = f"{what} has shape {tuple(tensor.shape)}, but it should be {tuple(shape)}."
    if tensor.ndim == len(shape) or tensor.squeeze().shape != tuple(n for n in shape if n != 1):
        return seen, "The axes are in another order." * (sorted(tensor.shape) == sorted(shape))
    if tensor.ndim > len(shape):
        return seen, "There is an extra axis of size 1. Which step adds it, or should remove it?"
    return seen, "An axis of size 1 is missing. An index removes one, and `unsqueeze` adds one."
