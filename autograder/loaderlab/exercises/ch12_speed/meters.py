"""Ways to count an answer's work, so that no verdict rests on how fast a machine is."""

import sys
import tracemalloc
from collections.abc import Callable
from types import FrameType
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode


class Operations(TorchFunctionMode):
    """Shows `watch` each tensor that a torch call gives."""

    def __init__(self, watch: Callable[[Tensor], None]) -> None:
        super().__init__()
        self.watch = watch

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if isinstance(result, Tensor):
            self.watch(result)
        return result


def python_steps(action: Callable[[], Any]) -> int:
    """How many lines, Python calls and torch calls the action takes, in libraries too."""
    # The count replaces the tracer that stops endless loops, so that one gets a turn first.
    action()
    steps = 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps
        steps += 1
        return count

    previous = sys.gettrace()
    with Operations(lambda _: None):
        sys.settrace(count)
        try:
            action()
        finally:
            sys.settrace(previous)
    return steps


def bytes_held(action: Callable[[], Any]) -> int:
    """The most memory that the action takes at once, through Python and NumPy or in one tensor."""
    sizes = [0]

    def watch(result: Tensor) -> None:
        # A tensor that only borrows an array's memory can't be resized.
        if result.untyped_storage().resizable():
            sizes.append(result.untyped_storage().nbytes())

    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        with Operations(watch):
            action()
        return max(*sizes, tracemalloc.get_traced_memory()[1] - before)
    finally:
        if not was_tracing:
            tracemalloc.stop()
