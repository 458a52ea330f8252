from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from loaderlab.checking.datasets import take
from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, trying
from loaderlab.checking.tensors import (
    compare,
    expect_equal,
    expect_fields,
    expect_tensor,
    expect_type,
    same,
)
from loaderlab.checking.verdict import Mistake
from loaderlab.exercises.ch12_speed import CHAPTER

# fmt: off
exercise = Exercise(
    "device_batches",
    CHAPTER,
    section="Stay uint8 until the device",
    hints=(
        "What is the same for every batch, and so can be done before the loop?",
        "Follow the images through your line from left to right. What dtype are they at `.to`?",
        "`mean` has shape `(C,)`, and shapes broadcast from the right. What shape does it need?",
    ),
    errors=(
        KnownError(RuntimeError, "not on the expected device|same device", "mixed-devices",
                   "One operation met tensors on two devices. Which haven't you moved? `.to` "
                   "returns a new tensor."),
        KnownError(Exception, "pin_memory|pinned|accelerator", "pinned-by-hand",
                   "Leave pinning to the loader: it needs a GPU, and your function shouldn't."),
        KnownError(Exception, "CUDA|NVIDIA", "device-hard-coded", "Use the `device` passed in."),
        KnownError(RuntimeError, "must match the size of tensor", "channels-misaligned",
                   "Shapes broadcast from the right, so `(C,)` meets the width, not the channels."),
        KnownError(RuntimeError, "can't be cast to the desired output type", "wrong-dtype",
                   "A uint8 tensor can't hold the fractions of a division in place."),
    ),
)
# fmt: on

# Tensors on the meta device have shapes and no values, so every machine has it.
CPU, META = torch.device("cpu"), torch.device("meta")
# The first sum there imports a great deal, which shouldn't count against an answer's steps.
torch.zeros(1, device=META).div(2)

COPIES = ("to", "copy_", "tensor", "as_tensor", "asarray", "new_tensor", "type_as")
MEAN, STD = (0.2, 0.4, 0.6), (0.5, 0.25, 0.8)


@dataclass(frozen=True)
class Transfer:
    shape: tuple[int, ...]
    dtype: torch.dtype
    non_blocking: bool


class Border(TorchFunctionMode):
    """Records each copy to the meta device, and makes that device as strict as a GPU."""

    def __init__(self) -> None:
        super().__init__()
        self.transfers: list[Transfer] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, options = getattr(func, "__name__", ""), kwargs or {}
        tensors = [value for value in args if isinstance(value, Tensor)]
        # torchvision asks whether any `std` is 0, which a tensor with no values can't say.
        if name == "__bool__" and tensors[0].is_meta:
            return False
        result = func(*args, **options)
        stayed = [tensor for tensor in tensors if tensor.is_cpu and tensor.ndim]
        if stayed and isinstance(result, Tensor) and result.is_meta:
            if name in COPIES:
                non_blocking = options.get("non_blocking", any(value is True for value in args))
                self.transfers.append(Transfer(tuple(result.shape), result.dtype, non_blocking))
            elif any(tensor.is_meta for tensor in tensors):
                raise RuntimeError("Expected all tensors to be on the same device")
        return result


def batches_of(channels: int = 3) -> list[tuple[Tensor, Tensor]]:
    pixels = (torch.arange(14 * channels * 10) * 7 % 256).to(torch.uint8)
    images, labels = pixels.reshape(14, channels, 2, 5), torch.arange(14)
    return list(zip(images.split(4), labels.split(4)))


def start(answer: Any, loader: Any, device: torch.device, channels: int = 3) -> Iterable[Any]:
    mean, std = torch.tensor(MEAN[:channels]), torch.tensor(STD[:channels])
    result = answer(loader, device, mean, std)
    if isinstance(result, tuple) and isinstance(result[0], Tensor):
        raise Mistake("return-for-yield", "Your function returns one batch. It should yield each.")
    return expect_type(result, Iterable, "Your result", "a generator of batches")


def run(answer: Any, device: torch.device, channels: int = 3) -> list[tuple[Any, ...]]:
    loader = batches_of(channels)
    with trying(f"`device_batches` on batches of shape (4, {channels}, 2, 5), to `{device}`"):
        batches = take(start(answer, loader, device, channels), 20, "Your generator")
    if len(batches) != len(loader):
        message = f"From {len(loader)} batches, you yield {len(batches)}. Is `yield` in the loop?"
        raise Mistake("batches-lost", message)
    return [expect_fields(batch, ("images", "labels"), "A batch") for batch in batches]


@exercise.check
def values(answer: Any) -> None:
    """Yields normalised float32 images, and their labels."""
    for channels in (3, 1):
        mean, std = (torch.tensor(row[:channels]).reshape(-1, 1, 1) for row in (MEAN, STD))
        for (images, labels), (raw, wanted) in zip(
            run(answer, CPU, channels), batches_of(channels)
        ):
            expected = (raw / 255 - mean) / std
            for name, wrong, advice in (
                ("not-normalised", raw / 255, "run from 0 to 1. Where are `mean` and `std` used?"),
                ("not-normalised", raw, "still run from 0 to 255."),
                ("not-scaled", (raw - mean) / std, "were normalised while they ran up to 255."),
                ("wrong-divisor", (raw / 256 - mean) / std, "are too dark. What is white, in uint8?"),
                ("integer-division", (raw // 255 - mean) / std, "lost their fractions on the way."),
                ("mean-std-swapped", (raw / 255 - std) / mean, "have `mean` and `std` swapped."),
                (
                    "brackets-missing",
                    raw / 255 - mean / std,
                    "have only the mean divided by `std`.",
                ),
            ):
                if same(images, wrong):
                    raise Mistake(
                        name, f"Your images {advice}", comparison=compare(images, expected)
                    )
            expect_equal(images, expected, "A batch of images")
            expect_equal(labels, wanted, "A batch of labels", name="label-changed")


@exercise.check
def one_at_a_time(answer: Any) -> None:
    """Takes a batch from the loader only as it is needed."""
    taken: list[Any] = []

    def loader() -> Iterator[Any]:
        for batch in batches_of():
            taken.append(batch)
            yield batch

    next(iter(start(answer, loader(), CPU)))
    if len(taken) > 2:
        raise Mistake(
            "loaded-ahead",
            f"For its first batch, your function took {len(taken)} from the loader. A whole epoch "
            "may not fit on the device. Do you build a list where you could yield?",
        )


@exercise.check
def on_the_device(answer: Any) -> None:
    """Puts images and labels on the device."""
    with Border():
        batches = run(answer, META)
    for batch in batches:
        for name, value in zip(("images", "labels"), batch):
            if not expect_tensor(value, f"A batch of {name}").is_meta:
                raise Mistake(
                    "not-moved",
                    f"With `device` set to `meta`, your {name} are on `{value.device}`. Do you "
                    "keep what `.to(device)` returns?",
                )


@exercise.check
def few_bytes(answer: Any) -> None:
    """Sends uint8 without waiting, and sends the statistics once."""
    with Border() as border:
        run(answer, META)
    made = border.transfers
    images = [copy for copy in made if copy.shape[-2:] == (2, 5)]
    labels = [copy for copy in made if copy.shape in ((4,), (2,))]
    if any(copy.dtype != torch.uint8 for copy in images):
        raise Mistake(
            "converted-too-early",
            "Your images arrive on the device as floats: 4 bytes a value, where 1 would do. Which "
            "comes first, the move or the conversion?",
        )
    if len(images) > 4:
        raise Mistake("sent-twice", f"For 4 batches, images were sent {len(images)} times.")
    if (others := len(made) - len(images) - len(labels)) > 2:
        raise Mistake(
            "statistics-resent",
            f"For 4 batches, `mean` and `std` were sent {others} times in all. Do they change?",
        )
    if not all(copy.non_blocking for copy in images + labels):
        raise Mistake(
            "blocking-copy",
            "A copy of the images or the labels makes the CPU wait for the device. Which argument "
            "of `.to` lets it carry on?",
        )
