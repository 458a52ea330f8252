"""Calling a learner's function, and putting the call into words."""

import inspect
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress
from functools import partial
from numbers import Number
from os.path import isabs
from pathlib import PurePath
from textwrap import shorten
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, Subset

from loaderlab.checking.current import RUNS
from loaderlab.checking.verdict import Mistake


def call(answer: Any, *arguments: Any, **options: Any) -> Any:
    """The answer's result. If the check then fails, its message starts with this call."""
    RUNS[-1].call = partial(_spell, answer, arguments, options)
    return answer(*arguments, **options)


def lend(answer: Any, *arguments: Any, **options: Any) -> Any:
    """Like `call`, but on copies of the lists, dicts and tensors, which must stay as they are."""
    RUNS[-1].call = partial(_spell, answer, arguments, options)
    result = answer(*(copies := [*map(_copy, arguments)]), **options)
    for place, (copy, original) in enumerate(zip(copies, arguments)):
        if copy is not original and snapshot(copy) != snapshot(original):
            raise _changed(_names(answer).get(place, "argument"))
    return result


def _copy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)([part if type(part) is int else _copy(part) for part in value])
    if isinstance(value, dict):
        return {key: _copy(part) for key, part in value.items()}
    return value.clone() if isinstance(value, Tensor) else getattr(value, "copy", lambda: value)()


def _names(answer: Any) -> dict[int, str]:
    with suppress(TypeError, ValueError):
        listed = enumerate(inspect.signature(answer).parameters.values())
        return {at: each.name for at, each in listed if each.kind is each.POSITIONAL_OR_KEYWORD}
    return {}


def _spell(answer: Any, arguments: tuple, options: dict[str, Any]) -> str:
    named = [*((_names(answer).get(at), x) for at, x in enumerate(arguments)), *options.items()]
    words = ", ".join(f"{name}=" * bool(name) + _argument(value) for name, value in named)
    return f"The check called `{getattr(answer, '__name__', 'answer')}({words})`."


def _argument(value: Any) -> str:
    if isinstance(value, DataLoader) and isinstance(value.dataset, Sized):
        sizes = [*map(len, value.batch_sampler or ())]
        return f"<{len(value.dataset)} items, in batches of the sizes {sizes}>"
    is_long = isinstance(value, list) and len(value) > 1 and len(repr(value)) > 120
    kind = "list" if is_long else "stream" if hasattr(value, "__iter__") else "dataset"
    if is_long or isinstance(value, Dataset) and isinstance(value, Sized):
        return f"<{kind} of {len(value)} items>"
    if hasattr(value, "getbands"):
        return f"<image of mode {value.mode}, {value.height} high and {value.width} wide>"
    return "<function>" if callable(value) and not hasattr(value, "forward") else brief(value)


def brief(value: Any) -> str:
    """Plain data as it is written, cut if it is long. Any other object by its type."""
    if hasattr(value, "shape") and not isinstance(value, np.generic | type):
        is_small = isinstance(value, Tensor) and value.numel() <= 16 and value.is_cpu
        whole = f"<{type(value).__name__} of shape {tuple(value.shape)}>"
        return " ".join(repr(value.detach()).split()) if is_small else whole
    if isinstance(value, PurePath) or isinstance(value, str) and isabs(value):
        place = PurePath(value).name if PurePath(value).suffix else "a folder"
        return f"<{'str path' if isinstance(value, str) else 'Path'} to {place}>"
    if isinstance(value, str):
        return repr(value if len(value) <= 40 else f"...{value[-37:]}")
    if isinstance(value, None | Number | list | tuple | dict | set | range | torch.device):
        return shorten(repr(value), 120, placeholder=" ...")
    return f"<{type(value).__name__}>"


def snapshot(item: Any) -> str:
    """An item's values as text, which later changes to the item can't reach."""
    if isinstance(item, Tensor):
        if item.numel() <= 100:  # Writing out more would be slow.
            return str(item.tolist())
        return f"{item.shape} {hash(item.numpy(force=True).tobytes())}"
    if isinstance(item, (list, tuple)):
        is_plain = set(map(type, item)) <= {int, float}
        return f"({', '.join(map(str if is_plain else snapshot, item))})"
    if isinstance(item, dict):
        return snapshot(list(item.items()))
    if isinstance(item, Subset):
        return snapshot([item[index] for index in range(len(item))])
    if hasattr(item, "columns"):
        return str([*item.dtypes.items(), item.index.tolist(), item.to_numpy().tolist()])
    return str(item.tolist() if isinstance(item, np.ndarray) else item)


@contextmanager
def unchanged(**inputs: Any) -> Iterator[None]:
    """Demand that the block leaves these lists, dicts, tensors, tables or subsets as they were."""
    before = {name: snapshot(value) for name, value in inputs.items()}
    yield
    for name, value in inputs.items():
        if snapshot(value) != before[name]:
            raise _changed(name)


def _changed(name: str) -> Mistake:
    return Mistake(
        "input-changed",
        f"Your code changed the `{name}` that it was given. The caller still needs it.",
        "Which line works in place? Examples are `+=`, `x[...] = 0`, `del`, `.pop`, `.extend`, "
        "`.sort`, `inplace=True`, and tensor methods that end in `_`. `b = a` makes no copy.",
    )


@contextmanager
def expect_raises(kind: type[Exception], name: str, given: str, cause: str = "") -> Iterator[None]:
    """Demand that the block raises that error. `given` starts a sentence: "With no files"."""
    wanted = "It should raise one." if kind is Exception else f"It should raise `{kind.__name__}`."
    try:
        yield
    except (Mistake, NameError, NotImplementedError):
        raise
    except kind:
        return
    except Exception as error:
        seen = f"{given}, your code raised `{error!r:.200}`. {wanted}"
        raise Mistake(name, seen, cause) from error
    raise Mistake(name, f"{given}, your code raised no error. {wanted}", cause)
