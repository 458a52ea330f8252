import builtins
import copy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from torch.utils.data import get_worker_info

from loaderlab.checking.exercise import Exercise
from loaderlab.checking.explain import KnownError, is_learners
from loaderlab.checking.memory import peak_bytes
from loaderlab.checking.packing import pack
from loaderlab.checking.verdict import Mistake
from loaderlab.checking.workers import as_worker, in_workers
from loaderlab.exercises.ch11_streaming import CHAPTER
from loaderlab.exercises.ch11_streaming.lines import (
    dataset_of,
    expect_lines,
    expect_once,
    one_pass,
    shares,
    two_passes,
)

# fmt: off
ERRORS = (
    KnownError(AttributeError, "'NoneType' object has no attribute '(id|num_workers)'",
               "no-worker-info", "`get_worker_info()` is `None` in the main process, which is "
               "where `__init__` runs, and `__iter__` too when there are no workers."),
    KnownError(UnicodeDecodeError, "", "wrong-encoding", "Is the file decoded as UTF-8, from the "
               "start of a character? Without an `encoding`, `open` uses the system's."),
    KnownError(ValueError, "closed file", "file-closed", "A file closes when its `with` block "
               "ends. Are the lines read only after that?"),
    KnownError(TypeError, "non-iterator", "not-an-iterator", "`__iter__` has to give an iterator. "
               "Which keyword makes a function into one?"),
    KnownError(AttributeError, "'str' object has no attribute '(open|read_|stat)", "path-only",
               "The path may be a `str` as well as a `Path`."),
)
# fmt: on

exercise = Exercise(
    "sharded_lines",
    CHAPTER,
    section="Sharding over workers",
    hints=(
        "A `for` loop over an open file reads one line at a time. In which method should the file "
        "be opened, if every epoch and every worker is to start at the top?",
        "Every worker can read the whole file and keep only some lines. How could a line's number "
        "say whose it is?",
        "Text mode turns CRLF into LF. `strip()` takes more than the line end, and `[:-1]` takes "
        "something even from a line that has none.",
    ),
    errors=ERRORS,
    starts_workers=True,
)

PLAIN = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu"]
AWKWARD = ["same", "", "  indented", "same", "x" * 90, "café ❦", "", "tab\t", "z"]


@exercise.check
def exact_lines(answer: Any) -> None:
    """Gives each line as it stands, without its line end."""
    for text, lines, name, advice in (
        ("ant\nbee\ncat\n", ["ant", "bee", "cat"], None, ""),
        ("ant\r\nbee\r\n", ["ant", "bee"], None, ""),
        ("ant\nbee", ["ant", "bee"], "last-line-cut", "The last line may have no line end."),
        ("a\n\nb\n\n", ["a", "", "b", ""], "blank-lines-lost", "A blank line is a line too."),
        (" a \nb\t\n", [" a ", "b\t"], "whitespace-stripped", "Only the line end should go."),
        ("a\nb\na\n", ["a", "b", "a"], "repeats-lost", "Equal lines are separate lines."),
        ("café ❦\n", ["café ❦"], "wrong-encoding", "Is the file read as UTF-8?"),
        ("a\fb\u2028c\n", ["a\fb\u2028c"], "split-too-often", "Only LF and CRLF end a line."),
        ("", [], None, ""),
    ):
        expect_lines(answer, text, lines, name, advice)


@exercise.check
def every_epoch(answer: Any) -> None:
    """Starts again at each epoch."""
    with dataset_of(answer, "\n".join(PLAIN)) as dataset:
        first, second = two_passes(dataset, "with no workers")
        next(iter(dataset), None)
        third = one_pass(dataset)
    for when, found in (("A second pass", second), ("After a look at one line, a pass", third)):
        if sorted(found) != sorted(first):
            raise Mistake(
                "stream-used-up",
                f"{when} gives {len(found)} of {len(first)} lines. Does each call of `__iter__` "
                "open the file anew, and count from the start?",
            )


@exercise.check
def any_workers(answer: Any) -> str | None:
    """Gives each line once, with any number of workers."""
    for lines, end, last in ((PLAIN, "\n", "\n"), (AWKWARD, "\r\n", ""), (AWKWARD * 5, "\n", "")):
        with dataset_of(answer, end.join(lines) + last) as dataset:
            pack(dataset)
            for workers in (2, 1, 7, 11, 3):
                found = shares(dataset, workers, copy.deepcopy)
                expect_once(found, lines)
            one_pass(dataset)
            expect_once(shares(dataset, 2, copy.copy), lines, ", after a pass with none")
    return None if sum(map(bool, found)) > 1 else "Right, though one worker does all the work."


@exercise.check
def own_hashes(answer: Any) -> None:
    """Doesn't depend on how workers are started."""
    plain_hash = hash
    lines = [f"line {number}" for number in range(60)]

    def hash_as_if_spawned(value: Any) -> int:
        info, caller = get_worker_info(), sys._getframe(1).f_code.co_filename
        if info and is_learners(caller) and isinstance(value, str | bytes):
            return plain_hash(repr((info.id, value)))
        return plain_hash(value)

    with dataset_of(answer, "\n".join(lines)) as dataset:
        expect_once(shares(dataset, 3, copy.deepcopy), lines)
        with patch.object(builtins, "hash", hash_as_if_spawned):
            found = shares(dataset, 3, copy.deepcopy)
    if sorted(sum(found, [])) != sorted(lines):
        raise Mistake(
            "sharded-by-hash",
            "Spawned workers would lose some lines and repeat others: `hash` of a string differs "
            "in each fresh Python. What do all workers agree on about a line?",
        )


@exercise.check
def streams(answer: Any) -> None:
    """Never holds the whole file."""
    with dataset_of(answer, "a\n") as small:
        one_pass(small)  # whatever it imports is loaded now

    def drain(dataset: Any) -> None:
        for _ in zip(range(2000), dataset):
            pass

    def in_main_and_worker() -> None:
        dataset = answer(path)
        drain(dataset)
        with as_worker(dataset, 0, 1):
            drain(dataset)

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "long.txt")
        path.write_bytes(b"".join(b"%9999d\n" % number for number in range(500)))
        peak = peak_bytes(in_main_and_worker)
    if peak > 4_500_000:
        raise Mistake(
            "whole-file-held",
            f"On a file of 5 MB, your dataset held {peak / 1e6:.0f} MB at once. Which call reads, "
            "or which list collects, every line?",
        )


@exercise.check
def real_workers(answer: Any) -> None:
    """Gives each line once an epoch in two real workers."""
    with dataset_of(answer, "\n".join(AWKWARD)) as dataset:
        one_pass(copy.copy(dataset))  # a plain fault needs no worker to show it
        first, second = zip(*in_workers(two_passes, dataset, errors=ERRORS))
    expect_once(list(first), AWKWARD)
    expect_once(list(second), AWKWARD, ", in the second epoch of persistent workers")
