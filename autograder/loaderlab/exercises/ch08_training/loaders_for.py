from typing import Any

from loaderlab.checking import kit
from loaderlab.exercises.ch02_batching.fixtures import expect_no_lone_sample
from loaderlab.exercises.ch03_shuffling.fixtures import both_loaders, expect_validation

exercise = kit.Exercise(
    "loaders_for",
    section="The last batch",
    hints=(
        "Which of the two loaders needs a new order? Which must never lose a row?",
        "`drop_last` can be any expression that is true or false. When is one row left over?",
    ),
)

WHAT = "your training loader"


def expect_sizes(answer: Any, rows: int, size: int) -> None:
    for epoch in kit.read_epochs(both_loaders(answer, rows, 6, size)[0], WHAT, 1):
        expect_no_lone_sample(epoch, rows, size)


exercise.cases("Makes training batches of the right size.", expect_sizes, (12, 4), (6, 2))
SIZES = (12, 14, 4), (7, 10, 3), (8, 1, 5)
exercise.cases("Validates on all rows, in order.", expect_validation, *SIZES)
exercise.cases("Keeps a short batch of two or more rows.", expect_sizes, (3, 5), (10, 4), (11, 4))
exercise.cases("Leaves out a training batch of one row.", expect_sizes, (9, 4), (3, 2), (10, 3))


@exercise.check
def shuffled(answer: Any) -> None:
    """Gives the training rows in a new order each epoch, so no row is always left out."""
    # Two fair shuffles of 12 rows agree once in 479 million.
    orders = [*map(kit.flat, kit.read_epochs(both_loaders(answer, 12, 5, 4)[0], WHAT))]
    kit.expect_shuffled(orders, "Your training loader", "Which argument makes a loader shuffle?")
    # One of 11 rows is left out 7 times running with a chance of 11 / 11**7, or 1 in 1.7 million.
    epochs = kit.read_epochs(both_loaders(answer, 11, 3, 10)[0], WHAT, 7)
    if missed := set(range(11)).difference(*kit.flat(epochs)):
        seen = f"Row {missed.pop()} of 11 was left out of 7 epochs, so the model never sees it."
        raise kit.Mistake("same-row-dropped", seen, "Can the shuffle decide which row is left out?")
