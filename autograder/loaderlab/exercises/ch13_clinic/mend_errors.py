from typing import Any

import torch
from torch import Tensor, nn

from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.tensors import describe, expect_type
from loaderlab.checking.verdict import Mistake
from loaderlab.exercises.ch13_clinic import CHAPTER

exercise = Exercise(
    "mend_errors",
    CHAPTER,
    section="Case 4: the wrong suspects",
    hints=(
        "The loader's options were copied from a training script. Which suit only training?",
        "`zip` pairs things by position, and stops at the shorter without a word.",
        "`torch.no_grad()` turns off gradients. What turns off dropout?",
    ),
    errors=(
        KnownError(
            Exception,
            "expected a non-empty list of Tensors",
            "last-batch-lost",
            "There were fewer rows than one batch holds. What became of them?",
        ),
    ),
)

CLASSES = 4


class Witness(nn.Module):
    """A model that makes the given guess for each row, and notes how it was called."""

    def __init__(self, guesses: list[int]) -> None:
        super().__init__()
        # Every score is negative, so that nothing but the highest gives the right class.
        self.scores = nn.Parameter(torch.eye(CLASSES)[guesses] - 3)
        self.dropout = nn.Dropout()
        self.batches: list[list[int]] = []
        self.was_training = self.had_gradients = False

    def forward(self, features: Tensor) -> Tensor:
        rows = features[..., 0].long()
        self.batches.append(rows.reshape(-1).tolist())
        self.was_training |= self.dropout.training
        self.had_gradients |= torch.is_grad_enabled()
        return self.scores[rows]


class Audit:
    """One call of the answer, on a model that is wrong about just these rows."""

    def __init__(self, answer: Any, rows: int, batch_size: int, wrong: list[int]) -> None:
        self.rows, self.batch_size, self.wrong = rows, batch_size, wrong
        self.labels = [(row + row // 5) % CLASSES for row in range(rows)]
        self.guesses = [(y + (row in wrong)) % CLASSES for row, y in enumerate(self.labels)]
        self.model = Witness(self.guesses)
        self.call = f"`find_errors` on {rows} rows with `batch_size={batch_size}`"
        features, labels = torch.arange(float(rows)).repeat(2, 1).T, torch.tensor(self.labels)
        with trying(self.call):
            result = answer(self.model, features, labels, batch_size)
        self.found = expect_type(result, list, f"The result of {self.call}", "a list")
        self.seen = [row for batch in self.model.batches for row in batch]
        for row in self.found:
            if type(row) is not int:
                raise Mistake("not-python-ints", f"Your list holds {describe(row)}, not an `int`.")
        if labels.tolist() != self.labels:
            raise Mistake("input-changed", f"{self.call} changes `labels`.")

    def expect_right(self) -> None:
        if self.found == self.wrong:
            return
        name, advice = self._cause()
        raise Mistake(
            name,
            f"The model is wrong about the rows `{self.wrong}`, but {self.call} gave "
            f"`{self.found}`. {advice}".strip(),
        )

    def _cause(self) -> tuple[str | None, str]:
        shuffled = self.seen != sorted(self.seen)
        pairs = enumerate(zip(self.seen, self.labels))
        if shuffled and self.found == [i for i, (row, y) in pairs if self.guesses[row] != y]:
            advice = f"The model saw the rows in the order `{self.seen}`. And the labels?"
            return "outputs-out-of-order", advice
        unseen = sorted(set(range(self.rows)) - set(self.seen))
        if 0 < len(unseen) == self.rows % self.batch_size:
            return "last-batch-lost", f"The model never saw the rows `{unseen}`. Where did they go?"
        if unseen:
            return "rows-not-scored", f"The model never saw the rows `{unseen}`."
        if sorted(self.found) == self.wrong:
            return "not-sorted", "They should be in ascending order."
        if shuffled and self.found == [i for i, row in enumerate(self.seen) if row in self.wrong]:
            return "positions-for-rows", "Is a position in a shuffled pass a row's number?"
        if self.found == [row for row in range(self.rows) if row not in self.wrong]:
            return "right-rows-returned", "Those are the rows that it gets right."
        batches = self.model.batches
        if self.found == [i for rows in batches for i, row in enumerate(rows) if row in self.wrong]:
            return "positions-in-batch", "Is a position in a batch a row's number?"
        return None, "Is each row's highest score compared with that row's label?"


@exercise.check
def right_rows(answer: Any) -> None:
    """Names the rows that the model gets wrong."""
    for wrong in ([1, 6, 7, 16], [], list(range(18))):
        Audit(answer, 18, 6, wrong).expect_right()


@exercise.check
def every_row(answer: Any) -> None:
    """Scores every row, whatever the batch size."""
    Audit(answer, 14, 5, list(range(14))).expect_right()
    Audit(answer, 13, 6, [0, 9, 12]).expect_right()
    Audit(answer, 2, 5, [1]).expect_right()
    Audit(answer, 3, 1, [2]).expect_right()


@exercise.check
def conditions(answer: Any) -> None:
    """Runs the model in batches, in eval mode and without gradients."""
    model = Audit(answer, 12, 3, [5]).model
    if model.was_training:
        raise Mistake(
            "eval-mode-missing",
            "The model ran in training mode, where dropout makes it guess differently each time. "
            "Does `no_grad` change the mode?",
        )
    if model.had_gradients:
        raise Mistake("no-grad-missing", "The model ran with gradients on, which wastes memory.")
    if (largest := max(map(len, model.batches), default=0)) > 3:
        raise Mistake(
            "batch-size-ignored",
            f"With `batch_size=3`, the model got {largest} rows at once. Real data wouldn't fit.",
        )
