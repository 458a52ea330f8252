"""A dataset like torchvision's, and folders of pictures whose listings are never sorted."""

import io
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import Dataset, Subset

from loaderlab.checking import kit

# By its path: an array is a picture, a string is text, and None is an empty folder.
Files = Mapping[str, Any]
_scandir = os.scandir


class Gallery(Dataset):
    """Applies its `transform` attribute at each fetch. Image `i` is filled with `i`."""

    def __init__(self, size: int, transform: Callable[[Tensor], Tensor] | None = None) -> None:
        self.data = torch.arange(float(size)).reshape(-1, 1, 1, 1).repeat(1, 1, 2, 3)
        self.targets = [50 + index for index in range(size)]
        self.transform = transform

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        image = self.data[index].clone()
        return self.transform(image) if self.transform else image, self.targets[index]


def subset_causes(datasets: Iterable[Any]) -> kit.Causes:
    if any(type(each) is Subset and hasattr(each, "transform") for each in datasets):
        yield "transform-on-subset", "You gave a `Subset` a `transform`, but nothing reads it."


class ScanBackward(io.IOBase):  # The base gives it `with`, `close` and `__iter__`.
    """`os.scandir`, in reverse. Some systems list names in order, which hides a missing sort."""

    def __init__(self, path: Any = ".") -> None:
        with _scandir(path) as entries:
            self.entries = iter(sorted(entries, key=lambda entry: entry.name, reverse=True))

    def __next__(self) -> Any:
        return next(self.entries)


def list_backward(path: Any = ".") -> list[Any]:
    return [entry.name for entry in ScanBackward(path).entries]


def opened(answer: Any, files: Files, *folders: str, kind: type = Path) -> Any:
    """The learner's dataset, made from these folders among the files, or else from their root."""
    root = kit.new_folder()
    for name, content in files.items():
        path = root / name
        (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        elif content is not None:
            Image.fromarray(content).save(path, compress_level=0)
    kit.until_the_end(patch.multiple(os, listdir=list_backward, scandir=ScanBackward))
    with kit.trying(f"a folder with the files {list(files)}"):
        return kit.build(answer, *(kind(root / folder) for folder in folders or [""]))
