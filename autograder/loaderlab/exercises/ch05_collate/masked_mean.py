from typing import Any

import torch
from torch import Tensor

from loaderlab.checking import kit

exercise = kit.Exercise(
    "masked_mean",
    section="Using the mask",
    hints=(
        "A mean is a sum divided by a count. The padding must not be in the sum or in the count.",
        "In a calculation, `True` is 1 and `False` is 0. What is the sum of one row of the mask?",
        "Broadcasting compares shapes from the last axis, so `(B, L)` does not fit `(B, L, D)`. "
        "Where can you add an axis of size 1 to make it fit? The counts need one too.",
    ),
    errors=(
        kit.KnownError(RuntimeError, r"must match the (size|existing)|broadcast",
                       "mask-not-broadcast", "Broadcasting compares shapes from the last axis. Do "
                       "the mask and the counts have an axis of size 1 in the place of `D`?"),
    ),
)  # fmt: skip


def expect_means(answer: Any, means: list[list[float]], lengths: list[int], width: int) -> None:
    """The real vectors lie evenly around the expected means, and the padding lies far from them."""
    expected, counts = torch.tensor(means), torch.tensor(lengths).unsqueeze(1)
    positions = torch.arange(width)
    mask = positions < counts
    offsets = torch.where(positions == 0, 1 - counts, 1).where(mask, 40 + positions)
    vectors = expected.unsqueeze(1) + offsets.unsqueeze(2)
    mean = kit.expect_tensor(kit.lend(answer, vectors, mask), "Your mean")
    if mean.shape == mask.shape != expected.shape:
        seen = "Your mean has the shape `(B, L)`. It should be `(B, D)`."
        raise kit.Mistake("wrong-axis", seen, "Which `dim` holds the tokens?")
    exact, layout = wrong_means(vectors, mask), kit.layout_causes(mean, expected)
    advice = "Print your sums and your counts. Does each take only the real tokens of its own row?"
    kit.expect_equal(mean, expected, "Your mean", layout, exact, advice=advice)


def wrong_means(vectors: Tensor, mask: Tensor) -> kit.Wrong:
    kept, counts, width = vectors * mask.unsqueeze(2), mask.sum(1, keepdim=True), mask.shape[1]
    real, everything, nonzero = kept.sum(1), vectors.sum(1), (kept != 0).sum(1)
    yield "padding-in-mean", everything / width, "It includes padding. Do you use each row's mask?"
    yield "padding-in-count", real / width, "The sums are right, but you count the padding too."
    yield "padding-in-sum", everything / counts, "The counts are right, but you add the padding."
    yield "not-divided", real, "These are the sums. How do you get a mean from a sum?"
    yield "wrong-count", real / (counts + 1), "Each count is 1 too large. Do you add 1 to it?"
    overall = (real / counts).mean(1, keepdim=True).expand_as(real)
    yield "wrong-axis", overall, "One number fills each row. Does your `mean` or `sum` get a `dim`?"
    for sums in real, real.sum(0):
        yield "count-over-batch", sums / counts.sum(), "You need one count per row, not per batch."
    for count in counts, width - counts, (width - counts).clamp(min=1):
        yield "mask-inverted", (everything - real) / count, "That is the mean of the padding."
    for count in nonzero, nonzero.amax(1, keepdim=True):
        for divisor in count, count.clamp(min=1):
            yield "mask-from-pad-id", real / divisor, "A real vector can hold zeros. Use the mask."


exercise.cases(
    "Gives the mean of the real vectors in each row, also when they hold zeros.",
    expect_means,
    kit.Case([[2.5, 7.0, -3.5], [6.0, 1.5, 4.0]], lengths=[4, 2], width=4),
    kit.Case([[2.0, 2.0], [0.0, 0.0], [-1.0, 5.0]], lengths=[3, 1, 4], width=5),
)
exercise.cases(
    "Works for any sizes, with or without padding.",
    expect_means,
    kit.Case([[1.5, -2.5, 8.0]], lengths=[2], width=2),
    kit.Case([[3.5], [0.25], [9.0], [4.5]], lengths=[1, 6, 2, 5], width=7),
    kit.Case([[3.5, 6.0], [0.25, -4.0]], lengths=[1, 2], width=2),
    kit.Case([[3.5, 6.0], [0.25, -4.0], [1.0, 2.0]], lengths=[1, 1, 1], width=1),
)
