"""What the benchmarks share: timing whole commands, and making courses to run them on."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def start(folder: Path, *words: object) -> subprocess.Popen[bytes]:
    command, quiet = [sys.executable, "-m", *map(str, words)], subprocess.DEVNULL
    return subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)


def seconds(folder: Path, *words: object) -> float:
    """How long `python -m WORDS` takes from a cold start. It has to succeed."""
    began, process = time.perf_counter(), start(folder, *words)
    if process.wait():
        raise SystemExit(f"{process.args!r} failed in {folder}")
    return time.perf_counter() - began


def new_course(folder: Path, chapter: str, students: int) -> Path:
    options = ["--chapters", chapter, "--demo", students]
    seconds(folder.parent, "loaderlab", "course", "new", folder, *options)
    return folder


def students_of(course: Path) -> list[str]:
    return sorted(path.name for path in (course / "submitted").iterdir())


def copy_course(course: Path, name: str, students: Sequence[str], *, stock: bool) -> Path:
    """A copy with only these students. A `stock` one has nbgrader's default settings."""
    copy = course.with_name(f"{course.name}-{name}")
    shutil.copytree(course, copy, ignore=shutil.ignore_patterns("submitted", "handout.zip"))
    for student in students:
        shutil.copytree(course / "submitted" / student, copy / "submitted" / student)
    if stock:
        (copy / "nbgrader_config.py").write_text("c = get_config()\n")
    return copy


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|")
    sys.stdout.flush()


def heading(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")
