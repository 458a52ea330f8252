"""Probes for a training loader, which shuffles, and a validation loader, which doesn't."""

from typing import Any

from torch.utils.data import Subset

from loaderlab.checking import kit

# Fourteen rows have 8.7e10 orders, so no two of a few fair shuffles will agree by chance.
ROWS = 14


def both_loaders(answer: Any, train_rows: int, val_rows: int, batch_size: int) -> tuple[Any, ...]:
    """The rows of `val` are those that follow the rows of `train`."""
    rows = kit.TaggedRows(train_rows + val_rows)
    datasets = Subset(rows, range(train_rows)), Subset(rows, range(train_rows, len(rows)))
    result = kit.call(answer, *datasets, batch_size)
    return kit.expect_fields(result, ("train_loader", "val_loader"))


def expect_mixed(loader: Any, batch_size: int, what: str, advice: str) -> str | None:
    """Demand three shuffles of `ROWS` rows. Return a remark if all have the same batches."""
    for epoch in (epochs := [*kit.read_epochs(loader, what, 3)]):
        kit.expect_epoch(epoch, range(ROWS), kit.cut(ROWS, batch_size), what=what)
    kit.expect_shuffled([*map(kit.flat, epochs)], what.capitalize(), advice)
    # Batches of 5, 5 and 4 can be filled in 126,126 ways: three epochs agree once in 1.6e10.
    if len({frozenset(map(frozenset, epoch)) for epoch in epochs}) > 1:
        return None
    return "The order changes, but the same samples share a batch in every epoch."


def expect_validation(answer: Any, train_rows: int, val_rows: int, batch_size: int) -> None:
    """Demand every row in the stored order, in two epochs."""
    loader = both_loaders(answer, train_rows, val_rows, batch_size)[1]
    rows = range(train_rows, train_rows + val_rows)
    what, sizes = "your validation loader", kit.cut(len(rows), batch_size)
    dropped = "validation-drops-rows", sizes[:-1], "It needs every row. Does it get `drop_last`?"
    for epoch in kit.read_epochs(loader, what):
        kit.expect_epoch(epoch, rows, sizes, [dropped], what=what)
        if (order := [row - rows.start for row in kit.flat(epoch)]) != sorted(order):
            seen = f"Your validation loader gives the rows {order}, not 0, 1, 2, ..."
            advice = "Does it get a random `sampler`, or `shuffle`? `shuffle` is the third "
            advice += "argument, and any value that counts as true, such as a dict, turns it on."
            raise kit.Mistake("validation-shuffled", seen, advice)
