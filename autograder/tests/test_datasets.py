"""The shipped data is what datasets/README.md and the lessons say it is."""

import csv
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from torchvision.datasets import FashionMNIST, ImageFolder

from loaderlab import DATA

CLASSES = ["astronaut", "cat", "coffee", "galaxies", "retina", "rocket"]
NOVELS = [
    "emma",
    "mansfield_park",
    "northanger_abbey",
    "persuasion",
    "pride_and_prejudice",
    "sense_and_sensibility",
]
README = (DATA / "README.md").read_text("utf-8")


def test_diabetes_counts() -> None:
    table = np.loadtxt(DATA / "diabetes.csv.gz", delimiter=",")
    assert table.shape == (4261, 9)
    assert np.isfinite(table).all()
    assert Counter(table[:, -1]) == {0: 3571, 1: 690}


def test_diabetes_columns_are_raw_and_in_order() -> None:
    table = np.loadtxt(DATA / "diabetes.csv.gz", delimiter=",")
    assert table[:, 0].min() == 20
    assert table[:, :8].mean(0) == pytest.approx([51, 30, 101, 126, 73, 53, 189, 5.9], rel=0.02)


def test_diabetes_has_no_timestamp() -> None:
    assert (DATA / "diabetes.csv.gz").read_bytes()[4:8] == bytes(4)


@pytest.mark.parametrize(("train", "per_class"), [(True, 600), (False, 100)])
def test_fashion_mnist_is_balanced_and_mixed(train: bool, per_class: int) -> None:
    dataset = FashionMNIST(DATA, train=train, download=False)
    assert dataset.data.shape == (10 * per_class, 28, 28)
    assert dataset.targets.bincount().tolist() == [per_class] * 10
    assert len(dataset.targets[:100].unique()) == 10


@pytest.mark.parametrize(("split", "per_class"), [("train", 42), ("val", 14)])
def test_tiles_are_balanced_and_rgb(split: str, per_class: int) -> None:
    dataset = ImageFolder(DATA / "photos" / split)
    assert dataset.classes == CLASSES
    assert Counter(dataset.targets) == dict.fromkeys(range(len(CLASSES)), per_class)
    for path, _ in dataset.samples:
        with Image.open(path) as tile:
            assert (tile.format, tile.mode, tile.size) == ("PNG", "RGB", (32, 32))


def test_no_tile_is_in_both_splits() -> None:
    train, val = (
        {tile.tobytes() for tile, _ in ImageFolder(DATA / "photos" / split)}
        for split in ("train", "val")
    )
    assert train.isdisjoint(val)


@pytest.mark.parametrize("name", CLASSES)
def test_tiles_come_from_their_region_of_the_whole_photo(name: str) -> None:
    with Image.open(DATA / "photos/whole" / f"{name}.jpg") as photo:
        whole = np.asarray(photo, dtype=float)
    top, left = (whole.shape[0] - 224) // 2, (whole.shape[1] - 256) // 2
    for row, column in np.ndindex(7, 8):
        split = "train" if column < 6 else "val"
        y, x = top + 32 * row, left + 32 * column
        with Image.open(DATA / "photos" / split / name / f"r{row}_c{column}.png") as tile:
            error = np.abs(np.asarray(tile) - whole[y : y + 32, x : x + 32]).mean()
        assert error < 10  # the whole photo is a JPEG


def test_sentences_are_balanced_clean_and_varied() -> None:
    lines = (DATA / "austen/sentences.tsv").read_text("utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines)
    assert header == ["novel", "sentence"]
    assert list(csv.reader(lines[1:], delimiter="\t")) == rows
    assert Counter(novel for novel, _ in rows) == dict.fromkeys(NOVELS, 1000)
    sentences = {sentence for _, sentence in rows}
    assert len(sentences) == len(rows)
    assert all(sentence == " ".join(sentence.split()) for sentence in sentences)
    assert not any(sentence.endswith((" Mr.", " Mrs.", " Dr.")) for sentence in sentences)
    short, long = np.percentile([len(sentence.split()) for sentence in sentences], [5, 95])
    assert short <= 5 and long >= 50


@pytest.mark.parametrize("novel", NOVELS)
def test_novel_is_utf8_with_lf(novel: str) -> None:
    text = (DATA / "austen" / f"{novel}.txt").read_bytes().decode("utf-8")
    assert text.lower().startswith(novel.replace("_", " "))
    assert text.endswith("\n") and "\r" not in text
    assert len(text.split()) > 75_000


def test_everything_fits_in_12_mb() -> None:
    assert sum(path.stat().st_size for path in DATA.rglob("*") if path.is_file()) < 12_000_000


def test_every_set_is_credited() -> None:
    sections = {part.split("\n")[0].strip("`/"): part for part in README.split("\n## ")}
    names = {path.name for path in DATA.glob("[!._]*")} - {"README.md", "rebuild.py"}
    assert names == {"diabetes.csv.gz", "FashionMNIST", "photos", "austen"}
    for name in names:
        for field in ("Source", "Licence", "Credit", "Changes"):
            assert f"**{field}:**" in sections[name], f"{name} has no {field}"
    for name in CLASSES:
        assert f"| `{name}` |" in sections["photos"]
    assert "Zalando SE" in sections["FashionMNIST"]
    assert "Permission is hereby granted" in sections["FashionMNIST"]
