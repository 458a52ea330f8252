from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

from loaderlab.checking import kit

exercise = kit.Exercise(
    "collect_outputs",
    section="Matching outputs to labels",
    hints=(
        "At which point in your code do you have a sample's features and its label together?",
        "Each pass has its own order. So fill two lists in the same loop, and then join each list.",
    ),
)

ALL_ROWS = list(range(14))
# Each row's output and label. Their orders differ, so sorting both breaks the pairs.
OUTPUTS, LABELS = [200.25 + row for row in ALL_ROWS], [100.0 + 5 * row % 14 for row in ALL_ROWS]
BYPASSED = "loader-bypassed", ALL_ROWS, "That is the whole dataset. Use the loader."


class Oracle(nn.Module):
    """Gives outputs that say which row they belong to."""

    def forward(self, features: Tensor) -> Tensor:
        if kit.expect_tensor(features, "The model's input").shape[1:] != (3,):
            seen = f"The model takes a batch's features, but it got {kit.describe(features)}."
            raise kit.Mistake("wrong-shape", seen, "Which part of the batch do you give it?")
        return features[:, :1] + OUTPUTS[0]


def rows_in(column: Tensor, values: list[float]) -> list[int]:
    """The row that each value belongs to, or -1 for a value that is no row's."""
    return [values.index(value) if value in values else -1 for value in column.flatten().tolist()]


def expect_pairs(answer: Any, rows: list[int], **options: Any) -> None:
    """`rows` are those that a loader with these options gives, in any order."""
    features = kit.tagged(len(ALL_ROWS))
    loader = DataLoader(TensorDataset(features, torch.tensor(LABELS)[:, None]), **options)
    result = kit.expect_fields(kit.call(answer, Oracle(), loader), ("outputs", "labels"))
    names = "Your `outputs`", "Your `labels`"
    outputs, labels = map(kit.expect_tensor, result, names)
    if sorted(rows_in(outputs, LABELS)) == sorted(rows_in(labels, OUTPUTS)) == sorted(rows):
        raise kit.Mistake("fields-swapped", "You return the labels first, and the outputs second.")
    found = rows_in(outputs, OUTPUTS), rows_in(labels, LABELS)
    for what, column, own in zip(names, result, found):
        if -1 in own:
            seen = f"{what} holds values that are from no batch."
            raise kit.Mistake("wrong-values", seen, "Do you change them, or start from some zeros?")
        causes = [BYPASSED], kit.row_causes(own, rows)
        advice = "Do you keep each batch of the loader, once?"
        kit.expect_equal(sorted(own), sorted(rows), f"{what}, by row,", *causes, advice=advice)
        if column.ndim == 3 and len(column) == len(loader):
            seen = f"{what} has shape {tuple(column.shape)}, not ({len(rows)}, 1)."
            raise kit.Mistake("batches-stacked", seen, "`stack` adds an axis. What does not?")
        kit.expect_tensor(column, what, shape=(len(rows), 1), dtype=torch.float32)
    if found[0] != found[1]:
        seen = f"Your outputs are for the rows {found[0]}, but your labels are for {found[1]}."
        advice = "Do you take both from the same batch of one pass, and then keep their order?"
        raise kit.Mistake("batch-misaligned", seen, advice)


exercise.cases(
    "Collects every output with its label, also when the loader shuffles.",
    expect_pairs,
    kit.Case(ALL_ROWS, batch_size=7),
    kit.Case(ALL_ROWS, batch_size=5),
    kit.Case(ALL_ROWS, batch_size=4, shuffle=True),
)
exercise.cases(
    "Works when the loader skips or repeats rows.",
    expect_pairs,
    kit.Case(ALL_ROWS[:12], batch_size=4, drop_last=True),
    kit.Case([9, 2, 9, 5, 0], batch_size=2, sampler=(9, 2, 9, 5, 0)),
)
