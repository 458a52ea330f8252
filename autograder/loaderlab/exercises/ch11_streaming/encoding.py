"""Stand in for the system's text encoding, which `open` falls back on and machines differ in."""

import builtins
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

_OPEN = io.open


@contextmanager
def system_encoding(name: str | None) -> Iterator[None]:
    """Make a text file that is opened with no `encoding` use this one. None changes nothing."""
    places = [(builtins, "open"), (io, "open")]
    # A notebook's `open` is IPython's wrapper, which keeps its own reference to the real one.
    if shell := sys.modules.get("IPython.core.interactiveshell"):
        places.append((shell, "io_open"))
    with ExitStack() as stack:
        for module, attribute in places if name else ():
            stack.enter_context(patch.object(module, attribute, partial(_open, name), create=True))
        yield


def _open(
    default: str | None,
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    *more: Any,
    **options: Any,
) -> Any:
    if "b" not in mode and encoding in (None, "locale"):  # `Path.open` passes on "locale"
        encoding = default
    return _OPEN(file, mode, buffering, encoding, *more, **options)
