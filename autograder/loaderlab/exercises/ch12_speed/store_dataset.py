from typing import Any

import torch
from torch import Tensor

from loaderlab.checking import kit

exercise = kit.Exercise(
    "store_dataset",
    section="Fetch a batch at once",
    hints=(
        "The store refuses `[7, 2, 7]` for two reasons. What fixes each of them?",
        "The rows come back in sorted order. How could you look up each row by its index?",
    ),
    errors=[kit.KnownError(Exception, "'Store' object", "assumes-dataset-kind", "Use its `read`.")],
)


class Store:
    """Row `i` holds `i, i + 0.125, ...`. Keeps a record of its requests."""

    def __init__(self, rows: int, features: int = 5) -> None:
        self._table = kit.tagged(rows, features)
        self.requests: list[list[int]] = []

    def __len__(self) -> int:
        return len(self._table)

    def read(self, rows: Any) -> Tensor:
        if isinstance(rows, int | set):
            advice = "Sort after `set`." if isinstance(rows, set) else "Put the index in a list."
            raise kit.Mistake("request-not-list", f"`read` takes a list, not `{rows}`.", advice)
        if (rows := [int(row) for row in rows]) != sorted(set(rows)):
            name = "request-repeats" if rows == sorted(rows) else "request-unsorted"
            seen = f"`store.read` needs sorted rows with no repeats, not {rows}."
            raise kit.Mistake(name, seen, "Do you remove the repeats first, and then sort?")
        self.requests.append(rows)
        return self._table[rows]


def build(answer: Any, store: Store) -> Any:
    dataset = kit.build(answer, store)
    if not hasattr(answer, "__getitems__"):
        raise kit.Mistake("getitems-missing", "Your class has no `__getitems__`, with an s.")
    if store.requests:
        raise kit.Mistake("whole-file-held", "Your `__init__` reads rows that nobody asked for.")
    return dataset


def expect_one_request(store: Store, rows: list[int], what: str) -> None:
    if store.requests != [rows]:
        name = "read-by-row" if len(store.requests) > 1 else "read-too-much"
        seen = f"For {what} you requested `{store.requests}`, not `{[rows]}`."
        advice = "Do you call `read` once, outside any loop, with only the rows needed?"
        raise kit.Mistake(name, seen, advice)
    store.requests.clear()


def expect_item(answer: Any, rows: int, features: int) -> None:
    dataset = build(answer, store := Store(rows, features))
    kit.expect_length(dataset, rows, f"a store of {rows} rows")
    kit.expect_equal(kit.fetch(dataset, 2), store._table[2], "Item 2", name="wrong-item")
    expect_one_request(store, [2], "item 2")
    kit.expect_end(dataset)


def expect_batch(dataset: Any, store: Store, indices: list[int]) -> None:
    call, shape = f"`__getitems__({indices})`", store._table.shape[1:]
    with kit.unchanged(indices=(given := list(indices))), kit.trying(call):
        items = dataset.__getitems__(given)
    if isinstance(items, Tensor):
        raise kit.Mistake("batch-not-list", f"{call} gave one tensor, not a list of items.")
    kit.expect_type(items, list | tuple, f"The result of {call}", "a list of items")
    rows = [kit.expect_tensor(item, f"An item from {call}", shape=shape) for item in items]
    if (found := [kit.row_ids(row)[0] for row in rows]) != indices:
        seen = f"{call} gave the rows {found}."
        advice = "The store's rows are in the order of your sorted request, not of `indices`. Do"
        advice += " you pair them with that request, and then look up each of `indices`?"
        name = next((name for name, _ in kit.row_causes(found, indices)), "wrong-item")
        raise kit.Mistake(name, seen, advice)
    expect_one_request(store, sorted(set(indices)), call)
    kit.expect_equal(torch.stack(rows), store._table[indices], f"The stacked result of {call}")


def expect_epoch(answer: Any, features: int, *batches: list[int]) -> None:
    dataset = build(answer, store := Store(40, features))
    for indices in batches:
        expect_batch(dataset, store, indices)


exercise.cases("Has a length, and gives single rows.", expect_item, (7, 5), (4, 1))
exercise.cases("Makes one request per batch.", expect_epoch, (5, [1, 4, 6], [3], [2]), (1, [0, 39]))
exercise.cases("Keeps order and repeats.", expect_epoch, (5, [33, 2, 16, 9], [7, 3, 7, 0, 3, 7]))
