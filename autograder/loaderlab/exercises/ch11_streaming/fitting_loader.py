from typing import Any

from torch.utils.data import IterableDataset

from loaderlab.checking import kit

exercise = kit.Exercise(
    "fitting_loader",
    section="A dataset with no index",
    hints=(
        "Only one of the loader's arguments has to differ between the two kinds of dataset.",
        "A list has `__iter__` too, and a stream may have a length. Which class marks a stream?",
    ),
    errors=(
        kit.KnownError(ValueError, "IterableDataset: expected unspecified", "shuffle-on-stream",
                       "Your code shuffles a stream. Is your test missing, reversed, or true for "
                       "a stream too? A stream is also a `Dataset`, and it may have a length."),
    ),
)  # fmt: skip

ITEMS = list(range(100, 123))


class Stream(kit.Stream, IterableDataset):
    pass


class SizedStream(Stream):
    def __len__(self) -> int:
        return len(ITEMS)


def epoch(loader: Any, size: int) -> list[int]:
    rows = kit.read_numbers(kit.one_pass(loader, "your loader"))
    kit.expect_epoch(rows, ITEMS, kit.cut(len(ITEMS), size))
    return kit.flat(rows)


def expect_in_order(answer: Any, kind: type[Stream], size: int) -> None:
    loader = kit.expect_loader(kit.call(answer, stream := kind(ITEMS), size))
    if stream.reads:
        advice = "Does `list` or a loop read it? A loader can take the stream itself."
        raise kit.Mistake("not-lazy", "You read the stream before a batch was needed.", advice)
    # Checks load in this process, where the copies that workers would give don't show.
    if loader.num_workers > 1:
        seen = "Each of your workers would give the whole stream."
        raise kit.Mistake("not-sharded", seen, "Does a stream's loader need `num_workers`?")
    if epoch(loader, size) != ITEMS:
        raise kit.Mistake("order-changed", "The items of a stream should keep their order.")


def expect_shuffled(answer: Any, kind: type, size: int) -> None:
    loader = kit.expect_loader(kit.call(answer, kind(ITEMS), size))
    advice = "Does this input reach the branch that shuffles? A list has `__iter__`, like a stream."
    kit.expect_shuffled([epoch(loader, size) for _ in range(2)], "Your loader", advice)


exercise.cases("Keeps the order of a stream.", expect_in_order, (Stream, 4), (SizedStream, 5))
exercise.cases("Shuffles a map-style dataset in each epoch.", expect_shuffled, (kit.Items, 4))
exercise.cases("Shuffles a list in each epoch.", expect_shuffled, (list, 6))
