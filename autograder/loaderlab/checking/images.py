"""Probes for images: their axes, and what each wrong way to convert or normalize one gives."""

from itertools import chain, pairwise, permutations
from typing import Any

from PIL import Image
from torch import Tensor

from loaderlab.checking.causes import Causes, blame
from loaderlab.checking.tensors import Wrong, expect_equal, expect_tensor, matching, same
from loaderlab.checking.verdict import Mistake


def expect_layout(value: Any, shape: tuple[int, ...], what: str, *wrong: Wrong) -> Tensor:
    """Return the value as a plain tensor, if it is one of the shape `(C, H, W)`."""
    if isinstance(value, Image.Image):
        seen = f"{what} is still a PIL image, and a loader cannot stack those."
        raise Mistake("pil-not-converted", seen, "Which step makes a tensor?")
    tensor = expect_tensor(value, what).as_subclass(Tensor)
    if (found := tuple(tensor.shape)) != shape:
        seen = f"{what} has shape {found}, but it should be (C, H, W) = {shape}."
        raise blame(
            seen, matching(found, chain(*wrong)), _axis_causes(found, shape), name="wrong-shape"
        )
    return tensor


def _axis_causes(found: tuple[int, ...], shape: tuple[int, ...]) -> Causes:
    if found == shape[1:]:
        yield "no-channel-axis", "Every image needs a channel axis, even a gray one."
    for order in permutations(range(3)):
        if found == tuple(shape[axis] for axis in order):
            name = "height-width-swapped" if order[0] == 0 else "channel-axis-misplaced"
            yield name, f"Your axes are in the order ({', '.join('CHW'[a] for a in order)})."


def wrong_conversions(raw: Tensor) -> Wrong:
    """Wrong ways to get `raw / 255`, for floats `(C, H, W)` from 0 to 255."""
    yield "scaled-twice", raw / 255**2, "It is 255 times too dark. Do two steps divide by 255?"
    advice = "It is scaled by its own brightest pixel. A dark picture should stay dark."
    for stretched in raw / raw.max(), (raw - raw.min()) / (raw.max() - raw.min()):
        yield "scaled-by-own-range", stretched, advice
    yield "channels-reversed", raw.flip(0) / 255, "Red and blue have changed places."
    advice = "The pixels are mixed up. `reshape` and `view` change the shape, but move no axis."
    yield "reshape-for-permute", raw.permute(1, 2, 0).reshape(raw.shape) / 255, advice


def wrong_normalizations(raw: Tensor, mean: Tensor, std: Tensor) -> Wrong:
    """Wrong ways to get `(raw / 255 - mean) / std`."""
    yield "not-normalized", raw / 255, "The values still go from 0 to 1. Where do you use `mean`?"
    yield "not-normalized", raw / 255 - mean, "You subtract `mean`. Where do you use `std`?"
    yield "not-scaled", raw, "The values still go from 0 to 255."
    for late in (raw - mean) / std, (raw - mean) / std / 255:
        yield "not-scaled", late, "You subtract `mean` while the values still go from 0 to 255."
    yield "scaled-twice", (raw / 255**2 - mean) / std, "The values were divided by 255 twice."
    yield "mean-std-swapped", (raw / 255 - std) / mean, "`mean` and `std` have changed places."


def is_mirrored(image: Tensor, plain: Tensor, what: str, *causes: Causes | Wrong) -> bool:
    """Demand the plain image or its mirror from left to right, and say which it is."""
    if not (mirrored := same(image, plain.flip(-1))):
        other = "It was flipped along another axis. Which of its axes is the width?"
        flips = (("wrong-flip", plain.flip(axis), other) for axis in range(plain.ndim - 1))
        advice = "It should be unchanged, or mirrored from left to right. What else changes it?"
        expect_equal(image, plain, what, flips, *causes, name="pixels-changed", advice=advice)
    return mirrored


def expect_fair_flips(flips: list[bool], fewest: int) -> None:
    """Demand at least `fewest` of each outcome, and no fixed pattern."""
    seen = f"You flipped {sum(flips):,} of {len(flips):,} images, not about half."
    if not any(flips):
        advice = "Is there a flip, and is its result kept? Can your test for it ever be true?"
        raise Mistake("never-flipped", seen, f"{advice} It needs a new random number each time.")
    if all(flips):
        advice = "Is there a new random choice for each image, each time? Can it ever be false?"
        raise Mistake("always-flipped", seen, advice)
    if not fewest <= sum(flips) <= len(flips) - fewest:
        advice = "Is your test true half of the time? `rand` gives 0 to 1, but `randn` does not."
        raise Mistake("wrong-flip-rate", seen, advice)
    # Whether a toss differs from the last one is a fair coin too.
    if not fewest - 1 <= sum(a != b for a, b in pairwise(flips)) <= len(flips) - fewest:
        seen = "Each choice about the flip depends on the one before."
        raise Mistake("flip-not-random", seen, "Do you store a flip, or flip in turns?")
