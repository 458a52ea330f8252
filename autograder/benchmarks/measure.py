"""What the benchmarks share: timing whole commands, and making courses to run them on."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def seconds(folder: Path, *words: object) -> float:
    """How long `python -m WORDS` takes from a cold start."""
    began = time.perf_counter()
    with _running(folder, words):
        pass
    return time.perf_counter() - began


def watched(folder: Path, *words: object) -> tuple[float, int]:
    """The same, with the most MB that it and its children hold at once."""
    began, peak = time.perf_counter(), 0
    with _running(folder, words) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in tree))
            time.sleep(0.25)
    return time.perf_counter() - began, round(peak / 1e6)


@contextmanager
def _running(folder: Path, words: Sequence[object]) -> Iterator[psutil.Popen]:
    command, quiet = [sys.executable, "-m", *map(str, words)], subprocess.DEVNULL
    with psutil.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        yield process
    # Loaderlab's 1 only says that a submission needs a person, as one with an endless loop does.
    if process.returncode not in ((0, 1) if words[0] == "loaderlab" else (0,)):
        raise SystemExit(f"{command} failed in {folder}")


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
