from typing import Any

from loaderlab.checking import kit
from loaderlab.exercises.ch03_shuffling.fixtures import (
    ROWS,
    both_loaders,
    expect_mixed,
    expect_validation,
)

exercise = kit.Exercise(
    "train_val_loaders",
    section="When not to shuffle",
    hints=(
        "Make two loaders. They differ in their datasets, and in one more argument.",
        "The order matters when the model learns. From which of the two loaders does it learn?",
    ),
)

TRAIN, VAL = range(ROWS), range(ROWS, ROWS + 13)


def expect_whole(answer: Any, batch_size: int) -> None:
    loaders = both_loaders(answer, ROWS, len(VAL), batch_size)
    train, val = (next(kit.read_epochs(each, "each loader")) for each in loaders)
    if sorted(kit.flat(train)) == list(VAL) and sorted(kit.flat(val)) == list(TRAIN):
        seen = "Your first loader gives `val`, and your second gives `train`."
        raise kit.Mistake("splits-swapped", seen, "Are the datasets, or the loaders, swapped?")
    kit.expect_epoch(train, TRAIN, kit.cut(len(TRAIN), batch_size), what="your training loader")
    kit.expect_epoch(val, VAL, kit.cut(len(VAL), batch_size), what="your validation loader")


exercise.cases("Each gives its dataset in batches of `batch_size`.", expect_whole, (5,), (20,))


@exercise.check
def training_shuffled(answer: Any) -> None:
    """The training loader has a new order in each epoch."""
    advice = "Which argument makes a loader shuffle, and which of your loaders has it?"
    loader = both_loaders(answer, ROWS, len(VAL), 5)[0]
    if seen := expect_mixed(loader, 5, "your training loader", advice):
        raise kit.Mistake("batches-never-mix", seen, "Shuffle the rows before you make batches.")


exercise.cases("Validation keeps the stored order.", expect_validation, (ROWS, len(VAL), 5))
