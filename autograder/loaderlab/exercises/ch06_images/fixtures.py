"""A dataset like torchvision's, and folders of pictures whose listings are never sorted."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import Dataset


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


@contextmanager
def folder_of(files: Mapping[str, np.ndarray | str | None]) -> Iterator[Path]:
    """A temporary folder: an array is a picture, a string is text, and None an empty folder."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as root:
        for name, content in files.items():
            path = Path(root, name)
            (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_text(content, encoding="utf-8")
            elif content is not None:
                Image.fromarray(content).save(path)
        with _listed_backwards():
            yield Path(root)


@contextmanager
def _listed_backwards() -> Iterator[None]:
    """Some file systems list names in order, which would hide a missing sort."""
    listdir, scandir = os.listdir, os.scandir

    def list_backwards(path: Any = ".") -> list[Any]:
        return sorted(listdir(path), reverse=True)

    class ScanBackwards:
        def __init__(self, path: Any = ".") -> None:
            with scandir(path) as entries:
                self.entries = iter(sorted(entries, key=lambda entry: entry.name, reverse=True))

        def __next__(self) -> Any:
            return next(self.entries)

        def __iter__(self) -> "ScanBackwards":
            return self

        def close(self, *_: object) -> None:
            pass

        __enter__, __exit__ = __iter__, close

    vars(os).update(listdir=list_backwards, scandir=ScanBackwards)
    try:
        yield
    finally:
        vars(os).update(listdir=listdir, scandir=scandir)
