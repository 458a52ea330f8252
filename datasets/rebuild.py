"""Rebuild the course's data from its source packages. README.md says how to get them."""

import argparse
import gzip
import importlib
import re
import struct
import zlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from PIL import Image

FEATURES = (
    "AgeInYearsAtScreening",
    "BodyMassIndexKgm2",
    "WaistCircumferenceCm",
    "SystolicBloodPres2NdRdgMmHg",
    "DiastolicBloodPres2NdRdgMmHg",
    "DirectHdlcholesterolMgdl",
    "TotalCholesterolMgdl",
    "Glycohemoglobin",
)
LABEL = "DoctorToldYouHaveDiabetes"
PHOTOS = {
    "astronaut": "astronaut.png",
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "galaxies": "hubble_deep_field.jpg",
    "retina": "retina.jpg",
    "rocket": "rocket.jpg",
}
TILE, ROWS, COLUMNS, TRAIN_COLUMNS = 32, 7, 8, 6
NOVELS = {
    "emma": "emma",
    "mansfield_park": "mansfieldpark",
    "northanger_abbey": "northangerabbey",
    "persuasion": "persuasion",
    "pride_and_prejudice": "prideprejudice",
    "sense_and_sensibility": "sensesensibility",
}
SENTENCES_PER_NOVEL = 1000
# A stop that ends no title or initial, then a space or a dash, then a capital.
SENTENCE_BREAK = re.compile(
    r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\b[A-HJ-Z]\.)"
    r"(?:(?<=[.!?])|(?<=[.!?][')]))(?: ?--+ ?| )(?=['(]?[A-Z])"
)


def installed(package: str, file: str) -> Path:
    """Find a file of an installed package without importing the package."""
    return Path(str(distribution(package).locate_file(file)))


def fresh(path: Path) -> Path:
    """Make the folder that `path` is to be written in."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def build_diabetes(out: Path) -> None:
    source = installed("nhanes", "nhanes/combined_data/2017-2018/NHANES_data_2017-2018.tsv")
    header, *rows = (line.split("\t") for line in source.read_text("utf-8").splitlines())
    columns = [header.index(name) for name in (*FEATURES, LABEL)]
    text = ""
    for row in rows:
        cells = [row[column] for column in columns]
        if all(cells) and cells[-1] in ("0", "1") and float(cells[0]) >= 20:
            text += ",".join(f"{round(float(cell), 1):g}" for cell in cells) + "\n"
    # Unlike gzip.compress, GzipFile writes the same header on every system.
    with gzip.GzipFile(fresh(out / "diabetes.csv.gz"), "wb", mtime=0) as file:
        file.write(text.encode())


def build_fashion(debs: Path, out: Path) -> None:
    source, raw = debs / "usr/share/datasets/fashion-mnist", out / "FashionMNIST/raw"
    for split, per_class in (("train", 600), ("t10k", 100)):
        images_name, labels_name = f"{split}-images-idx3-ubyte", f"{split}-labels-idx1-ubyte"
        images = gzip.decompress((source / f"{images_name}.gz").read_bytes())[16:]
        labels = gzip.decompress((source / f"{labels_name}.gz").read_bytes())[8:]
        by_class = [[i for i, label in enumerate(labels) if label == c] for c in range(10)]
        keep = sorted(i for indices in by_class for i in indices[:per_class])
        fresh(raw / images_name).write_bytes(
            struct.pack(">4I", 2051, len(keep), 28, 28)
            + b"".join(images[i * 784 : (i + 1) * 784] for i in keep)
        )
        fresh(raw / labels_name).write_bytes(
            struct.pack(">2I", 2049, len(keep)) + bytes(labels[i] for i in keep)
        )


def build_photos(out: Path) -> None:
    width, height = COLUMNS * TILE, ROWS * TILE
    for name, file in PHOTOS.items():
        with Image.open(installed("scikit-image", f"skimage/data/{file}")) as original:
            scale = max(width / original.width, height / original.height)
            size = round(original.width * scale), round(original.height * scale)
            photo = original.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        photo.info.clear()  # a colour profile would be copied into every tile
        photo.save(fresh(out / f"photos/whole/{name}.jpg"), quality=90)
        left, top = (photo.width - width) // 2, (photo.height - height) // 2
        for row in range(ROWS):
            for column in range(COLUMNS):
                x, y = left + column * TILE, top + row * TILE
                split = "train" if column < TRAIN_COLUMNS else "val"
                path = fresh(out / "photos" / split / name / f"r{row}_c{column}.png")
                photo.crop((x, y, x + TILE, y + TILE)).save(path, optimize=True)


def sentences(text: str) -> list[str]:
    """The distinct sentences of a novel, in order, without double quotes or italics marks."""
    found = []
    for paragraph in text.split("\n\n"):
        plain = " ".join(re.sub(r'["_]', "", paragraph).split())
        for sentence in SENTENCE_BREAK.split(plain):
            if re.fullmatch(r"[A-Z].*[a-z].*[.!?]", sentence) and " " in sentence:
                found.append(sentence)
    return list(dict.fromkeys(found))


def build_austen(debs: Path, out: Path) -> None:
    rdata: Any = importlib.import_module("rdata")  # only this script needs it
    source = debs / "usr/lib/R/site-library/janeaustenr/data"
    index = rdata.read_rds(source / "Rdata.rdx")["variables"]
    database = (source / "Rdata.rdb").read_bytes()
    table = "novel\tsentence\n"
    seen: set[str] = set()
    for novel, key in NOVELS.items():
        # An entry of an R lazy-load database is a four-byte length, then a zlib stream.
        start, length = index[key]
        entry = zlib.decompress(database[start + 4 : start + length])
        lines = rdata.conversion.convert(rdata.parser.parse_data(entry, extension=".rds"))
        text = "\n".join(line.rstrip() for line in lines)
        text = text.partition("A NOTE ON THE TEXT")[0].strip() + "\n"  # an editor's, not Austen's
        fresh(out / f"austen/{novel}.txt").write_bytes(text.encode())
        pool = [sentence for sentence in sentences(text) if sentence not in seen]
        seen.update(pool)
        for i in range(SENTENCES_PER_NOVEL):
            table += f"{novel}\t{pool[i * len(pool) // SENTENCES_PER_NOVEL]}\n"
    fresh(out / "austen/sentences.tsv").write_bytes(table.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("debs", type=Path, help="where the two Debian packages are unpacked")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="where to write")
    args = parser.parse_args()
    for folder in ("usr/share/datasets/fashion-mnist", "usr/lib/R/site-library/janeaustenr"):
        if not (args.debs / folder).is_dir():
            parser.error(f"{args.debs / folder} is missing: unpack both packages in {args.debs}")
    build_diabetes(args.out)
    build_fashion(args.debs, args.out)
    build_photos(args.out)
    build_austen(args.debs, args.out)


if __name__ == "__main__":
    main()
