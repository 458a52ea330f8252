"""Probes for what an answer returns: its type, shape, dtype and values."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from loaderlab.checking.verdict import Comparison, Grid, Mistake

SHOWN_ROWS, SHOWN_COLUMNS = 8, 10


def describe(value: Any) -> str:
    """A value in a few words, to follow "is": "a float64 tensor of shape (3, 2)"."""
    if value is None:
        return "`None`"
    if isinstance(value, Tensor):
        text = f"{_dtype_name(value.dtype)} tensor of shape {tuple(value.shape)}"
    elif isinstance(value, list | tuple | dict):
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
    raise Mistake("wrong-type", f"{what} is {describe(value)}, but it should be {wanted}.")


def expect_fields(value: Any, names: Sequence[str], what: str) -> tuple[Any, ...]:
    """Return the fields of a tuple or list that has one for each name."""
    wanted = f"a tuple `({', '.join(names)})`"
    if len(expect_type(value, tuple | list, what, wanted)) != len(names):
        raise Mistake("wrong-fields", f"{what} is {describe(value)}, but it should be {wanted}.")
    return tuple(value)


def expect_tensor(
    value: Any, what: str, *, shape: Sequence[int] | None = None, dtype: torch.dtype | None = None
) -> Tensor:
    """Return the value if it is a tensor, of the shape and dtype where those are given."""
    tensor: Tensor = expect_type(value, Tensor, what, "a tensor")
    if shape is not None and tensor.shape != tuple(shape):
        raise Mistake("wrong-shape", _shape_message(what, tensor, shape))
    if dtype is not None and tensor.dtype != dtype:
        raise Mistake(
            "wrong-dtype",
            f"{what} has dtype {_dtype_name(tensor.dtype)}, but it should be {_dtype_name(dtype)}.",
        )
    return tensor


def expect_equal(
    value: Any, expected: Tensor, what: str, *, name: str | None = None, advice: str = ""
) -> None:
    """Demand the expected tensor's shape, dtype and values. `name` is for wrong values."""
    tensor = expect_tensor(value, what)
    if tensor.shape != expected.shape:
        message = _shape_message(what, tensor, expected.shape)
        raise Mistake("wrong-shape", message, comparison=compare(tensor, expected))
    expect_tensor(tensor, what, dtype=expected.dtype)
    if not same(tensor, expected):
        message = f"{what} differs from what was expected. {advice}".strip()
        raise Mistake(name, message, comparison=compare(tensor, expected))


def same(value: Any, expected: Tensor) -> bool:
    """Whether the value is a tensor of that shape and those values, whatever its dtype."""
    return (
        isinstance(value, Tensor)
        and value.shape == expected.shape
        and bool(_close(value, expected).all())
    )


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


def _shape_message(what: str, tensor: Tensor, shape: Sequence[int]) -> str:
    return f"{what} has shape {tuple(tensor.shape)}, but it should be {tuple(shape)}."
