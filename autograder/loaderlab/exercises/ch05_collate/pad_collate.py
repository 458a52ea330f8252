from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.tensors import same
from loaderlab.exercises.ch05_collate import CHAPTER
from loaderlab.exercises.ch05_collate.fixtures import (
    LARGE_ID,
    PADDING_ERRORS,
    Drawing,
    counting,
    expect_grid,
    expect_mask,
    expect_parts,
    expect_tokens,
    layout_causes,
)

# fmt: off
exercise = Exercise(
    "pad_collate",
    CHAPTER,
    section="Padding and masks",
    hints=(
        "Separate the sequences from the labels first. What can you measure before padding that "
        "you can't recover after it?",
        "`pad_sequence` has two options that matter here. Run `help(pad_sequence)` to see them.",
        "Position `j` of a row is real when `j` is less than some number. Which number? You can "
        "build the mask a row at a time, or compare a row of positions with a column of numbers.",
    ),
    errors=(
        KnownError(TypeError, r"missing 1 required positional argument: '(pad_id|labels?)'",
                   "collate-needs-arguments", "A loader calls it with the list of samples alone, "
                   "so every other argument needs a default.", "Truncation and options"),
        *PADDING_ERRORS,
    ),
)
# fmt: on

LABELS = (5, 0, 3, 11, 3, 2)
PLAIN = ("7 3 . .", "5 8 2 6", "4 . . .")


def samples_of(batch: Drawing) -> list[tuple[Tensor, int]]:
    sequences = (torch.tensor(tokens, dtype=torch.int64) for tokens in batch.sequences())
    return list(zip(sequences, LABELS))


def collated(answer: Any, batch: Drawing, *args: int, **options: int) -> tuple[Any, ...]:
    pad_id = next(iter((*args, *options.values())), 0)
    with trying(f"your function on {given(batch, pad_id)}"):
        result = answer(samples_of(batch), *args, **options)
    return expect_parts(result, tokens=batch.tokens(pad_id), mask=batch.mask, labels=labels(batch))


def labels(batch: Drawing) -> Tensor:
    return torch.tensor(LABELS[: len(batch.mask)])


def given(batch: Drawing, pad_id: int = 0) -> str:
    shown = f"the sequences {batch.sequences()}"
    if batch.width > 10:
        shown = f"sequences of lengths {batch.mask.sum(1).tolist()}"
    return f"{shown} with `pad_id={pad_id}`" if pad_id else shown


def expect_batch(fields: tuple[Any, ...], batch: Drawing, pad_id: int = 0) -> None:
    expect_tokens(fields[0], batch, "tokens", given(batch, pad_id), pad_id)
    expect_mask(fields[1], batch, given(batch, pad_id), pad_id)
    expected = labels(batch)

    def causes(found: Tensor) -> Iterator[tuple[str, str]]:
        yield from layout_causes(found, expected)
        if same(found, batch.mask.sum(1)):
            yield "lengths-for-labels", "These are the lengths of the sequences."

    expect_grid(fields[2], expected, "labels", f"the labels {expected.tolist()}", causes)


@exercise.check
def padded_tokens(answer: Any) -> None:
    """Pads the tokens on the right, to the longest."""
    batch = Drawing(*PLAIN)
    expect_tokens(collated(answer, batch)[0], batch, "tokens", given(batch))


@exercise.check
def mask_and_labels(answer: Any) -> str | None:
    """Gives a mask and labels that line up with them."""
    batch = Drawing(*PLAIN)
    expect_batch(collated(answer, batch), batch)
    samples = samples_of(batch)
    answer(list(samples))
    if [tokens.tolist() for tokens, _ in samples] != batch.sequences():
        return (
            "This passes, but it changes the samples' tensors in place. A dataset that keeps them "
            "would give the changed ones in the next epoch."
        )
    return None


@exercise.check
def real_zeros(answer: Any) -> None:
    """Tells a real token 0 from padding."""
    for batch in (Drawing("7 0 4", "5 . ."), Drawing("6 0 . .", "0 . . .", "0 2 0 0")):
        expect_batch(collated(answer, batch), batch)


@exercise.check
def other_pad_ids(answer: Any) -> None:
    """Pads with any `pad_id`."""
    batch = Drawing(*PLAIN)
    expect_batch(collated(answer, batch, pad_id=9), batch, 9)
    expect_batch(collated(answer, batch, -100), batch, -100)
    batch = Drawing("7 9 4 9", "0 9 . .", "1 0 3 .")
    expect_batch(collated(answer, batch, pad_id=9), batch, 9)


@exercise.check
def other_sizes(answer: Any) -> str | None:
    """Works for one sample, equal lengths, long sequences and large ids."""
    batches = (
        Drawing("7 3 4"),
        Drawing("6"),
        Drawing("8 2 5", "1 6 4"),
        Drawing("8 2", "1 .", "9 4", "5 .", "3 3", "5 ."),
        Drawing(f"3 {LARGE_ID}", "2 ."),
        Drawing(counting(50_000, 50_520), "4 2" + " ." * 518),
        Drawing("2 . .", "7 1 5"),
    )
    # Every batch is made before any is read, so one that a later call overwrites shows.
    for batch, fields in [(batch, collated(answer, batch)) for batch in batches]:
        expect_batch(fields, batch)
    # An empty sequence may be refused, as `pack_sequence` does, but not padded wrongly.
    batch = Drawing("3 1 4", ". . .", "2 . .", "6 5 .")
    try:
        answer(samples_of(batch))
    except Exception:
        return "This passes, but it raises an error on an empty sequence. Real text can hold one."
    expect_batch(collated(answer, batch), batch)
    return None
