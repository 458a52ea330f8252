from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader, TensorDataset

from loaderlab.checking import kit

exercise = kit.Exercise(
    "loss_history",
    section="Following each sample",
    hints=(
        "Make the whole table first, with `torch.full`. Which value should it start with?",
        "A batch's position in the epoch does not tell you which rows it holds. What does?",
        "`table[row, columns] = values` sets several values at once, if `columns` is a tensor.",
    ),
)


class Step:
    """Notes each batch. In epoch `e`, the loss of row `i` is `10 * (e + 1) + i + 0.5`."""

    def __init__(self, batches_per_epoch: int) -> None:
        self.length = batches_per_epoch
        self.batches: list[list[int]] = []

    def __call__(self, features: Tensor, labels: Tensor) -> Tensor:
        if kit.expect_tensor(features, "The first argument of `step`").shape[1:] != (3,):
            raise kit.Mistake("wrong-arguments", "`step` takes a batch's features and its labels.")
        if not kit.same(labels, features[:, :1] + 100):
            seen = "You gave `step` features with labels that do not belong to them."
            raise kit.Mistake("batch-misaligned", seen, "Do both come from the same batch?")
        if len(self.batches) > 100:
            raise kit.Mistake("endless", "Your code called `step` 100 times, and was stopped.")
        epoch = len(self.batches) // self.length
        self.batches.append(kit.row_ids(features))
        return features[:, 0] + 10 * (epoch + 1) + 0.5


def orders_of(step: Step, epochs: int) -> list[list[int]]:
    """The order of each epoch, if `step` was called once for each of the loader's batches."""
    calls, seen = len(step.batches), f"You called `step` on the rows {step.batches}."
    if calls != epochs * step.length:
        name = "first-epoch-only" if calls == step.length else "wrong-step-count"
        raise kit.Mistake(name, seen, "Do you call it once per batch, in every epoch?")
    orders = [kit.flat(step.batches[i : i + step.length]) for i in range(0, calls, step.length)]
    if orders[0] == sorted(orders[0]) == orders[-1]:
        raise kit.Mistake("loader-bypassed", seen, "Do you loop over the given `loader` itself?")
    if epochs > 1 and orders[0] == orders[1]:
        raise kit.Mistake("replays-first-pass", seen, "Do you store the first epoch's batches?")
    return orders


def expect_history(answer: Any, order: list[int], rows: int, epochs: int, **options: Any) -> None:
    ids, features = torch.arange(rows), kit.tagged(rows)
    dataset = TensorDataset(ids, features, features[:, :1] + 100)
    loader = DataLoader(dataset, sampler=kit.Rotating(order), **options)
    step = Step(len(loader))
    history = kit.expect_tensor(kit.call(answer, loader, step, epochs), "Your result").detach()
    orders = orders_of(step, epochs)
    expected = 10 * torch.arange(1, epochs + 1).unsqueeze(1) + ids + 0.5
    came = torch.tensor([[row in seen for row in range(rows)] for seen in orders])
    expected[~came] = torch.nan
    what = f"With the rows in the orders {orders}, your result"
    exact, weaker = wrong_tables(expected, torch.tensor(orders)), causes(history, expected, step)
    advice = "Do you write each loss to the row of its epoch, and the column of its index?"
    kit.expect_equal(history, expected, what, exact, weaker, advice=advice)


def wrong_tables(expected: Tensor, orders: Tensor) -> kit.Wrong:
    yield "axes-swapped", expected.T, "Your table has one row per sample, not one per epoch."
    advice = "Your losses are in the order in which they arrived. What tells you their columns?"
    yield "arrival-order", (arrived := expected.gather(1, orders)), advice
    if arrived.shape == expected.shape:
        advice = "`losses[indices]` reads from those positions. You need to write to them."
        yield "indices-inverted", arrived.gather(1, orders), advice
    yield "losses-accumulated", expected.cumsum(0), "Each epoch is added to the ones before it."
    advice = "Every row holds the last epoch. Are they all the same tensor?"
    yield "list-reused", expected[-1].expand_as(expected), advice
    advice = "Every value is `nan`. Do you add to `nan`, write to a copy, or use tensors as keys?"
    yield "nothing-stored", torch.full_like(expected, torch.nan), advice


def causes(history: Tensor, expected: Tensor, step: Step) -> kit.Causes:
    arrived = len(kit.flat(step.batches[: step.length]))
    if history.shape == (len(expected), arrived) != expected.shape:
        yield "wrong-shape", "A sample that an epoch skips needs a column too, with `nan`."
    if history.shape != expected.shape:
        return
    skipped, filled = expected.isnan(), ~history.isnan()
    if kit.same(history.sum(1), expected.sum(1)) and len(history.unique()) < len(expected[0]):
        yield "batch-mean", "Each sample has the mean loss of its batch. It needs its own loss."
    if not skipped.any() and filled[:, 0].all() and not filled[:, len(step.batches[0]) :].any():
        yield "positions-for-rows", "Every batch writes to the first columns. Which are its rows?"
    if skipped.any() and kit.same(history[~skipped], expected[~skipped]):
        yield "missing-not-marked", "A skipped row needs `nan`. Does each epoch start with that?"


exercise.cases(
    "Puts each loss in its epoch's row and its sample's column.",
    expect_history,
    kit.Case([4, 0, 5, 1, 3, 2], rows=6, epochs=1, batch_size=3),
    kit.Case([3, 0, 6, 4, 1, 5, 2], rows=7, epochs=4, batch_size=3),
)
exercise.cases(
    "Marks the samples that an epoch skips with `nan`.",
    expect_history,
    kit.Case([3, 0, 4, 1, 2], rows=5, epochs=3, batch_size=2, drop_last=True),
    kit.Case([5, 0, 3], rows=8, epochs=2, batch_size=2),
)


@exercise.check
def zero_loss(answer: Any) -> None:
    """Keeps a loss of 0."""
    loader = DataLoader(TensorDataset(torch.arange(2), torch.ones(2, 3), torch.ones(2, 1)), 2)
    history = kit.call(answer, loader, lambda features, labels: torch.zeros(2), 1)
    wrong = [("zero-taken-for-missing", torch.full((1, 2), torch.nan), "A loss can really be 0.")]
    kit.expect_equal(history, torch.zeros(1, 2), "With losses of 0, your result", wrong)
