import pickle
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from loaderlab.checking import kit

exercise = kit.Exercise(
    "resumable",
    section="Resuming a stream",
    hints=(
        "What is the least that you can save, to find the same position in a later pass?",
        "A generator pauses at `yield`. When `state_dict` is called, has the line after it run?",
        "You need two numbers: the position in this pass, and how many items the next must skip.",
    ),
    errors=(kit.KnownError(KeyError, "", "state-keys-differ", "Do both methods use this key?"),),
)

ITEMS, METHODS = list(range(100, 107)), ("state_dict", "load_state_dict")
RESUME, STOP = "save, make a new stream, load", "leave the loop"


def saved(stream: Any) -> dict[Any, Any]:
    with kit.trying("`state_dict()`"):
        state = kit.expect_type(stream.state_dict(), dict, "Your state", "a dict")
    with suppress(TypeError, AttributeError, pickle.PicklingError):
        if len(pickle.dumps(state)) < 1000:
            return state
    seen = "Your state should be a small dict that can be pickled."
    raise kit.Mistake("state-not-plain", seen, "Does it hold an iterator, or the items?")


def part_way(stream: Any, count: int) -> Iterator[Any]:
    """A pass that has given that many items. Like a loader, this calls `iter` only once."""
    running = iter(stream)
    for _ in range(count):
        next(running, None)
    return running


def expect_start(answer: Any, steps: str, start: int, items: list[Any] | None = None) -> None:
    """Take the steps, and demand that the next pass gives the items from `start`."""
    source, unfinished = list(items) if items else kit.Stream(ITEMS), list[Any]()
    stream = kit.build_stream(answer, source, *METHODS)
    for step in steps.split(", "):
        if step != "save":
            unfinished.clear()  # This closes a generator, as leaving its loop does.
        with kit.trying(f"the step '{step}' of: {steps}"):
            if step == "read a pass":
                kit.one_pass(stream, "your stream")
            elif step.startswith("read"):
                unfinished.append(part_way(stream, int(step.removeprefix("read"))))
            elif step == "save":
                state = deepcopy(saved(stream))
            elif step == "load":
                stream.load_state_dict(state)
            elif step == "make a new stream":
                stream = kit.build_stream(answer, source, *METHODS)
    if (found := kit.one_pass(stream, "your stream")) != (expected := (items or ITEMS)[start:]):
        seen = f"Steps: {steps}. The next pass gave `{kit.brief(found)}`, not `{expected}`."
        if items:
            raise kit.Mistake("place-by-value", seen, "Does your code look at what an item is?")
        advice = "Does each pass read the source again, and yield every item after the start?"
        raise kit.blame(seen, causes(found, steps, start), advice=advice)


def causes(found: list[Any], steps: str, start: int) -> kit.Causes:
    actual = len(ITEMS) - len(found)
    if actual < 0 or found != ITEMS[actual:] or "read" not in steps:
        return
    if actual > start and (STOP in steps or "a pass" in steps):
        advice = "You need two numbers: the count, and the place to start."
        yield "position-not-reset", f"{advice} Does each pass reset both?"
    elif steps.count("load") == 2 and actual == start - 3:
        advice = "Does `load_state_dict` also set the position that you save?" * ("read 0" in steps)
        yield "position-forgets-resume", advice or "Does the position include the skipped items?"
    elif actual == 0 or STOP in steps:
        yield "state-ignored", "Is the position counted, saved, loaded, and used before any reset?"
    elif actual == start - 1:
        advice = "One item comes again. Is your count up to date at `yield`, and do you then skip"
        yield "item-repeated", f"{advice} exactly that many items?"
    elif actual > start:
        yield "item-skipped", "Do you count each item once, starting from 0?"


exercise.cases(
    "Yields the items of the source, from the start in each pass.",
    expect_start,
    ("make a new stream", 0),
    ("read a pass", 0),
    (f"read a pass, read 1, {STOP}", 0),
)
exercise.cases(
    "A new stream continues from a saved state, and can be saved again.",
    expect_start,
    *((f"read {count}, {RESUME}", count) for count in (3, 1, 0, 7)),
    *((f"read 3, {RESUME}, read {more}, {RESUME}", 3 + more) for more in (2, 0)),
    (f"read 3, {RESUME}, {RESUME}", 3),
    ("make a new stream", 0, [5, 0, 5, None, 5, "", 0]),
    (f"read 5, {RESUME}", 5, [5, 0, 5, None, 5, "", 0]),
)
exercise.cases(
    "The pass after a resumed one is complete.",
    expect_start,
    (f"read 3, {RESUME}, read a pass, save", 0),
    (f"read 3, {RESUME}, read 1, {STOP}", 0),
    (f"read 3, {RESUME}, read a pass, {RESUME}", 0),
)
exercise.cases(
    "Saves and loads after a loop has stopped early.",
    expect_start,
    (f"read 4, {STOP}, save, {RESUME}", 4),
    (f"read 4, {STOP}, read 2, {RESUME}", 2),
    (f"read 2, save, read 5, {STOP}, load", 2),
    (f"save, make a new stream, read 5, {STOP}, load", 0),
)


@exercise.check
def snapshots(answer: Any) -> None:
    """Reads each item when it is needed, and saves a small state that does not change."""
    stream = kit.build_stream(answer, source := kit.Stream(range(100, 1100)), *METHODS)
    running = part_way(stream, 500)
    if source.reads > 501:
        advice = "Does `list` read the whole source? `islice` can skip items without it."
        raise kit.Mistake("not-lazy", f"To give 500 items, you read {source.reads}.", advice)
    before = pickle.dumps(state := saved(stream))
    next(running)
    if pickle.dumps(state) != before:
        seen = "A saved state changed when the stream gave another item."
        raise kit.Mistake("shared-state", seen, "Does `state_dict` make a new dict?")
