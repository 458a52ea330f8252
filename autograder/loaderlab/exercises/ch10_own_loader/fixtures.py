"""What the chapter's checks share: passes over an iterable, and keeping torch's own parts out."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

from loaderlab.checking.datasets import expect_class, take
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.verdict import Mistake

PASSES = "Something to loop over, again and again"

ITERATION_ERRORS = (
    KnownError(
        TypeError,
        r"iter\(\) returned non-iterator",
        "not-an-iterator",
        "`__iter__` has to give an iterator. Which keyword turns a method into a generator?",
        PASSES,
    ),
    KnownError(
        RuntimeError,
        "generator raised StopIteration",
        "stop-iteration-escapes",
        "A generator ends by returning. What does `next` do when nothing is left?",
        PASSES,
    ),
    KnownError(
        TypeError,
        "'float' object cannot be interpreted as an integer",
        "float-for-int",
        "A whole number is needed here. What type does `/` give?",
    ),
)


@contextmanager
def replaced(owner: Any, name: str, stand_in: Any) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, stand_in)
    try:
        yield
    finally:
        setattr(owner, name, original)


def refusal(part: str) -> Any:
    """A stand-in for one of torch's parts. It is noticed when it runs, under whatever name."""

    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise Mistake(
            "uses-torchs-own",
            f"Your answer hands the work to torch's `{part}`. That is the right thing to do in a "
            "real program, but here it is the part that you are building.",
        )

    return refuse


@contextmanager
def without(*classes: type) -> Iterator[None]:
    """Fail an answer that loops over one of these classes, or asks its length."""
    with ExitStack() as stack:
        for banned in classes:
            for method in ("__iter__", "__len__"):
                stack.enter_context(replaced(banned, method, refusal(banned.__name__)))
        yield


def build(answer: Any, call: str, *arguments: Any) -> Any:
    expect_class(answer, "__init__", "__iter__", "__len__")
    with trying(call):
        return answer(*arguments)


def one_pass(iterable: Any, call: str) -> list[Any]:
    with trying(f"a pass over {call}"):
        return take(iterable, 200, f"A pass over {call}")


def later_pass(iterable: Any, call: str) -> list[Any]:
    """Another pass over something whose first pass wasn't empty."""
    items = one_pass(iterable, call)
    if not items:
        raise Mistake(
            "single-use",
            f"The first pass over {call} works, but the next is empty. An iterator is used up "
            "once. Does each call of `__iter__` start a new one?",
            section=PASSES,
        )
    return items


def overlapping_passes(iterable: Any, call: str) -> tuple[list[Any], list[Any]]:
    """Two passes: the second runs from start to end after the first has given one item."""
    with trying(f"two passes at once over {call}"):
        outer = iter(iterable)
        first = next(outer)
        inner = one_pass(iterable, call)
        return [first, *one_pass(_rest(outer), call)], inner


def _rest(iterator: Iterator[Any]) -> Iterator[Any]:
    # A `for` would call `__iter__` again, which rewinds an object that is its own iterator.
    return iter(lambda: next(iterator), object())


def shared_position(call: str, found: object, expected: object) -> Mistake:
    return Mistake(
        "shared-position",
        f"A second pass over {call} began before the first had ended. The two gave `{found}`, "
        f"but should give `{expected}`. Is something that belongs to one pass stored on `self`?",
        section=PASSES,
    )
