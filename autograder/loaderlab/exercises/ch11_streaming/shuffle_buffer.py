from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import torch

from loaderlab.checking import kit

exercise = kit.Exercise(
    "shuffle_buffer",
    section="Shuffling a stream",
    hints=(
        "Keep a list. For each new item there are two cases: the list still has room, or "
        "something has to leave it.",
        "`random.Random(seed)` is your own generator, with `randrange` and `shuffle` methods.",
        "When the loop over the stream ends, what is still in the list, and in what order?",
    ),
)


def start(answer: Any, items: Iterable[Any], size: int, seed: int = 3) -> Any:
    result = kit.call(answer, items, size, seed)
    return iter(kit.expect_type(result, Iterable, "Your result", "an iterator"))


def run(answer: Any, items: Iterable[Any], size: int) -> list[Any]:
    return kit.one_pass(start(answer, items, size), "your stream", 5000)


def shuffled(answer: Any, length: int, size: int) -> list[int]:
    """The output for a stream of that length, as positions in the stream."""
    items = range(100, 100 + length)
    found = run(answer, kit.Stream(items), size)
    seen = f"{length} items from 100 up came out as `{kit.brief(found)}`."
    if not all(isinstance(item, int) for item in found):
        advice = "Where does `None` come from? Is it an unused place in the buffer, or a result?"
        is_empty = any(item is None for item in found)
        raise kit.Mistake("items-changed", seen, advice if is_empty else "Yield each item itself.")
    if len(set(found)) == len(found) < length and length - len(found) in (size, size - 1):
        advice = "What is in the buffer when the stream ends? Does this function yield those items?"
        advice += " Neither `return` nor a plain call of another generator does."
        raise kit.Mistake("buffer-not-emptied", seen, advice)
    if sorted(found) != list(items):
        name = "rows-lost" if len(found) == len(set(found)) else "rows-repeated"
        advice = "Does each item enter the buffer once, and leave it when you yield it?"
        raise kit.Mistake(name, seen, advice)
    return [item - 100 for item in found]


exercise.cases("Yields each item once.", shuffled, (14, 4), (3, 7), (5, 5), (6, 1), (0, 2))


@exercise.check
def any_items(answer: Any) -> None:
    """Takes any iterable, and any kind of item."""
    if len(run(answer, iter(kit.Stream(range(100, 114))), 4)) != 14:
        seen = "Items were lost from a generator, which can be read only once."
        raise kit.Mistake("stream-read-twice", seen, "Do you loop over `items` twice?")
    items = [0, None, "", "a", "a", (1, 2), *torch.arange(12.0).view(6, 2), None, 0, "", "b"]
    with kit.unchanged(items=(given := list(items))):
        found = run(answer, given, 4)
    if Counter(map(id, found)) != Counter(map(id, items)):
        seen = "Items such as 0, `None`, equal strings and tensors did not all come out unchanged."
        raise kit.Mistake("items-changed", seen, "Does your code look at what an item is?")


@exercise.check
def bounded(answer: Any) -> None:
    """Reads no further ahead than the buffer holds."""
    for size in (3, 20):
        source = kit.Stream(range(100, 200))
        for given, _ in enumerate(islice(start(answer, source, size), 100)):
            if source.reads - given > size + 1:
                seen = f"You had read {source.reads} items and yielded {given}."
                raise kit.Mistake("not-lazy", seen, "Do you yield as soon as the buffer is full?")


@exercise.check
def mixes(answer: Any) -> None:
    """Chooses fairly from a full buffer, and shuffles the remaining items."""
    if (order := shuffled(answer, 1500, 4)) == sorted(order):
        advice = "Do you choose a random position each time, and yield the item there?"
        raise kit.Mistake("not-shuffled", "The items come out in their original order.", advice)
    if any(all(i // n == item // n for i, item in enumerate(order)) for n in (4, 5)):
        seen = "You shuffle one block at a time, so no item ever leaves its block."
        raise kit.Mistake("shuffled-in-blocks", seen, "Yield one item for each item that you read.")
    waiting, ages = list(range(1500)), Counter[int]()
    for item in order:
        ages[waiting.index(item)] += 1
        waiting.remove(item)
    # Each age is expected 375 times, or 300 with an item in hand: these limits are 6 sd further.
    chosen = [ages[age] for age in range(4)]
    if not all(205 < times < 480 for times in chosen):
        seen = f"With `size=4`, the items in the buffer, oldest first, were chosen {chosen} times."
        advice = "Do you draw a new position for each item, and can it be any position?"
        raise kit.Mistake("unfair-shuffle", seen, advice)
    firsts = [next(start(answer, range(9), 3, seed)) for seed in range(800)]
    if not any(kit.fits(firsts, dict.fromkeys(range(count), 1)) for count in (3, 4)):
        seen = f"With `size=3` and 800 seeds, these items came first: {dict(Counter(firsts))}."
        raise kit.Mistake("unfair-shuffle", seen, "Does each place have the same chance?")
    if shuffled(answer, 20, 30) in (list(range(20)), list(range(20))[::-1]):
        seen = "With `size=30`, 20 items are not shuffled."
        raise kit.Mistake("not-shuffled", seen, "In what order do you yield the remaining items?")
    # All 160 picks would have to fall on the older half of the buffer: a chance of 2^-160.
    if all(item < position + 20 for position, item in enumerate(shuffled(answer, 200, 40))):
        seen = "With `size=40`, no item comes 20 places early."
        raise kit.Mistake("size-ignored", seen, "Does `size` decide when your buffer is full?")


@exercise.check
def seeded(answer: Any) -> None:
    """The seed decides the order."""

    def draw(seed: int, disturb: Callable[[], None]) -> list[int]:
        stream = start(answer, kit.Stream(range(100, 140)), 15, seed)
        disturb()
        order = list(islice(stream, 10))
        disturb()
        return order + list(islice(stream, 30))

    kit.expect_seeded(draw, "the order")
