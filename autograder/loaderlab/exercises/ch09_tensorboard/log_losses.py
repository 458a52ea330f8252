from itertools import accumulate
from math import isclose
from pathlib import Path
from statistics import fmean
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.verdict import Mistake
from loaderlab.exercises.ch09_tensorboard import CHAPTER
from loaderlab.exercises.ch09_tensorboard.fixtures import (
    STEPS,
    WRITING,
    Point,
    folder_of,
    is_closed,
    read_points,
    scratch,
)

# fmt: off
exercise = Exercise(
    "log_losses",
    CHAPTER,
    section=STEPS,
    hints=(
        "A step counts every batch so far. What has to carry over from one epoch to the next?",
        "Epochs differ in length, so a formula from the epoch's number won't do.",
        "Which statement closes a writer for you, even after an error?",
    ),
    errors=(
        KnownError(NotImplementedError, "Got <class 'list'>", "epoch-as-scalar",
                   "`add_scalar` takes one number, and each item of `losses` is a whole epoch."),
        KnownError(Exception, "Got <class 'tuple'>", "wrong-unpacking",
                   "`add_scalar` takes one number. Does `enumerate` give you pairs?"),
    ),
)
# fmt: on

TAG = "loss/train"
Losses = list[list[float]]


def expect_log(answer: Any, losses: Losses, kind: type = str) -> list[SummaryWriter]:
    """Demand the right points. Returns the writers that were left open."""
    call = f"`log_losses(log_dir, {losses})`"
    with scratch() as (root, writers):
        folder = root / "logs" / "first"
        with trying(f"{call}, with `log_dir` as a `{kind.__name__}`"):
            answer(kind(folder), [list(epoch) for epoch in losses])
        left_open = [writer for writer in writers if not is_closed(writer)]
        for writer in left_open:
            writer.close()
        if any(losses):
            expect_folder(writers, folder)
        expect_points(read_points(folder), losses, call)
    return left_open


def expect_folder(writers: list[SummaryWriter], folder: Path) -> None:
    if not writers:
        raise Mistake("nothing-logged", "No `SummaryWriter` was made.", section=WRITING)
    if any(path.parent != folder for path in folder.rglob("*tfevents*")):
        raise Mistake(
            "logged-in-subfolder",
            "Events were written in a subfolder of `log_dir`, which TensorBoard shows as another "
            "run. Do you add to the path, or call `add_scalars` with an s?",
            section=WRITING,
        )
    if any(folder_of(writer) != folder for writer in writers):
        raise Mistake(
            "log-dir-ignored",
            "Your writer wrote somewhere other than `log_dir`. Which of its arguments says where?",
            section=WRITING,
        )


def expect_points(everything: list[Point], losses: Losses, call: str) -> None:
    points = [point for point in everything if point.tag == TAG and point.value is not None]
    if everything and not points and any(losses):
        tags = sorted({point.tag for point in everything})
        raise Mistake("wrong-tag", f"The log's tags are {tags}, with no scalar under `{TAG}`.")
    values, wanted = [point.value for point in points], [loss for each in losses for loss in each]
    if not agree(values, wanted):
        epochs, steps = [epoch for epoch in losses if epoch], [point.step for point in points]
        shown = [round(value, 6) for value in values]
        found = f"{call} logged the values {shown}, not {wanted}."
        for name, result, advice in (
            ("nothing-logged", [], "Is `add_scalar` ever reached?"),
            ("one-point-an-epoch", [fmean(e) for e in epochs], "Each batch gets its own point."),
            ("one-point-an-epoch", [e[-1] for e in epochs], "Which loop is `add_scalar` in?"),
            ("one-epoch-only", sum(epochs[:1], []), "Is there a `return` inside the loop?"),
            ("one-epoch-only", sum(epochs[-1:], []), "Is one loop inside the other?"),
            (
                "zero-skipped",
                [loss for loss in wanted if loss],
                "A loss of 0.0 is false in an `if`.",
            ),
            ("value-and-step-swapped", range(len(wanted)), "The value comes before the step."),
            ("values-rounded", [round(loss, 4) for loss in wanted], "Log each loss as it is."),
        ):
            if agree(values, list(result)):
                raise Mistake(name, f"{found}\n{advice}")
        raise Mistake(None, f"{found} Their steps are {steps}.")
    expect_steps([point.step for point in points], losses, call)


def expect_steps(steps: list[int], losses: Losses, call: str) -> None:
    wanted = list(range(len(steps)))
    if steps == wanted:
        return
    places = [(e, b) for e, epoch in enumerate(losses) for b in range(len(epoch))]
    found = f"{call} logged at the steps {steps}, not {wanted}."
    sizes = [len(epoch) for epoch in losses]
    starts, flat = [0, *accumulate(sizes)], sum(losses, [])
    wrong = [
        ("step-omitted", [0] * len(steps), "Is a step passed, and does it ever grow?"),
        ("step-restarts", [b for _, b in places], "Where is your count set back to 0?"),
        ("step-restarts", [b + 1 for _, b in places], "Where is your count set back?"),
        ("step-is-epoch", [e for e, _ in places], "That is each batch's epoch."),
        ("step-starts-at-one", [s + 1 for s in wanted], "Do you count before you log, or after?"),
        ("step-from-value", [flat.index(loss) for loss in flat], "`index` finds the first match."),
        (
            "step-from-value",
            [starts[e] + losses[e].index(losses[e][b]) for e, b in places],
            "`index` finds the first match.",
        ),
        ("step-adds-epoch", [e + b for e, b in places], "An epoch is more than one step long."),
    ]
    uneven = f"The epochs have {sizes} batches. Do you take them all to be of one length?"
    for lengths in (sizes, *([size] * len(sizes) for size in (*sizes, len(sizes)))):
        wrong.append(("equal-epochs-assumed", [e * lengths[e] + b for e, b in places], uneven))
    for name, result, advice in wrong:
        if steps == result:
            raise Mistake(name, f"{found}\n{advice}")
    if steps == [step + steps[0] for step in wanted]:
        advice = "Does your count live outside the function, and carry on from an earlier call?"
        raise Mistake("step-carried-over", f"{found}\n{advice}")
    raise Mistake(None, found)


def agree(values: list[float], wanted: list[float]) -> bool:
    # Event files hold float32.
    pairs = zip(values, wanted)
    return len(values) == len(wanted) and all(isclose(a, b, rel_tol=1e-6) for a, b in pairs)


@exercise.check
def across_epochs(answer: Any) -> None:
    """Logs every batch's loss under `loss/train`, at steps that run on across epochs."""
    expect_log(answer, [[0.9, 0.7, 0.8], [0.6, 0.4, 0.3]])


@exercise.check
def any_lengths(answer: Any) -> None:
    """Takes epochs of any length, any values, and a `Path`."""
    expect_log(answer, [[2.5, 1.5], [0.75, 0.5, 0.625, 0.25], [0.125]], Path)
    expect_log(answer, [[], [0.5, 0.5, 0.0], [], [0.123456, 0.5, -1.5]])


@exercise.check
def closes(answer: Any) -> None:
    """Closes the writer, even with nothing to log."""
    for losses in ([[0.5, 0.25], [0.125]], []):
        if expect_log(answer, losses):
            raise Mistake(
                "writer-not-closed",
                f"When `log_losses(log_dir, {losses})` returned, a writer was still open, so its "
                "last events might never reach the disk. Is `close` called, with its brackets, "
                "after the last point?",
                section=WRITING,
            )
