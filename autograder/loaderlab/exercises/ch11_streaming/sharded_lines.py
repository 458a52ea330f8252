import copy
import sys
from collections import deque
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from torch.utils.data import get_worker_info

from loaderlab.checking import kit
from loaderlab.checking.explain import is_learners
from loaderlab.checking.packing import pack
from loaderlab.exercises.ch11_streaming.encoding import use_system_encoding

exercise = kit.Exercise(
    "sharded_lines",
    section="Sharding over workers",
    hints=(
        "A `for` loop over an open file reads one line at a time. Every epoch and every worker "
        "must start at the top. So which method should open the file?",
        "Every worker can read the whole file and keep only some lines. How can the number of a "
        "line decide which worker keeps it?",
        "Text mode turns `\\r\\n` into `\\n`. What does your code do with a line that ends in a "
        "space, and with a last line that has no line end?",
    ),
    errors=(
        kit.KnownError(UnicodeDecodeError, "", "wrong-encoding",
                       "Do you read the file as UTF-8, from the start of a character?"),
    ),
    starts_workers=True,
)  # fmt: skip

PLAIN = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu"]
AWKWARD = ["same", "", "  indented", "same", "x" * 90, "café ❦", "", "tab\t", "z"]
# A block of 2^k bytes would end between CR and LF, and the next one inside an "é".
LONG = ["x" * 15, *("é" * (2**k - 1) for k in range(3, 15))]
# More lines than a usual block or shuffle buffer holds.
MANY = 12_000


def dataset_of(answer: Any, text: str, kind: type = Path, system: str = "utf-8") -> Any:
    """The answer over a UTF-8 file, as on a machine whose own encoding is `system`."""
    path = kit.new_file("lines.txt", text.encode())
    use_system_encoding(system)
    return kit.build_stream(answer, kind(path))


def read(dataset: Any, where: str = "with no workers") -> list[str]:
    lines = kit.one_pass(dataset, f"your dataset {where}".strip(), 10_000)
    return [str(kit.expect_type(line, str, "An item", "a `str`")) for line in lines]


def read_twice(dataset: Any) -> list[list[str]]:
    return [read(dataset, "") for _ in range(2)]


def shards(dataset: Any, workers: int, clone: Any = copy.deepcopy) -> list[list[str]]:
    found = []
    for worker_id in range(workers):
        with kit.as_worker(own := clone(dataset), worker_id, workers):
            found.append(read(own, f"in worker {worker_id} of {workers}"))
    return found


def expect_lines(answer: Any, text: str, lines: list[str], *cause: str) -> None:
    """`cause` is the name and advice for a failure that only this file would show."""
    found = read(dataset_of(answer, text, str))
    seen = f"From the file `{text!r:.60}`, you give `{found!r:.80}`, not `{lines!r:.80}`."
    if any(line.endswith(("\n", "\r")) for line in found):
        raise kit.Mistake("line-end-kept", seen, "Remove the whole line end, `\\n` or `\\r\\n`.")
    if sorted(found) == sorted([*lines, ""]):
        raise kit.Mistake("extra-blank-line", seen, "The last line end does not start a new line.")
    if sorted(found) != sorted(lines):
        raise kit.blame(seen, [(cause[0], cause[1])] if cause else kit.row_causes(found, lines))


def expect_once(found: list[list[str]], lines: list[str], when: str = "") -> None:
    lost, extra = kit.lost_and_extra(together := kit.flat(found), lines)
    seen = f"With `num_workers={len(found)}`{when}, {len(lines)} lines became {len(together)}."
    if extra and all(sorted(shard) == sorted(lines) for shard in found):
        advice = "Do you ask for the worker in `__iter__`? `__init__` runs in the main process."
        raise kit.Mistake("not-sharded", f"{seen} Every worker gives the whole file.", advice)
    if unknown := set(extra) - set(lines):
        raise kit.Mistake("line-altered", f"{seen} `{min(unknown)!r:.40}` is not in the file.")
    if lost:
        advice = "Follow that line through your code. Which worker id would keep it?"
        raise kit.Mistake("rows-lost", f"{seen} No worker gives `{lost[0]!r:.40}`.", advice)
    if extra:
        advice = "Does each worker start at its own id, and skip the others' lines?"
        raise kit.Mistake("shards-overlap", f"{seen} `{extra[0]!r:.40}` comes too often.", advice)


exercise.cases(
    "Gives each line unchanged, without its line end.",
    expect_lines,
    ("ant\nbee\ncat\n", ["ant", "bee", "cat"]),
    ("ant\r\nbee\r\n", ["ant", "bee"]),
    ("ant\nbee", ["ant", "bee"], "last-line-cut", "The last line may have no line end."),
    ("a\n\nb\n\n", ["a", "", "b", ""], "blank-lines-lost", "Does a test skip or stop at them?"),
    (" a \nb\t\n", [" a ", "b\t"], "line-altered", "Do you strip more than the line end?"),
    ("a\nb\na\n", ["a", "b", "a"]),
    ("café ❦\n", ["café ❦"], "wrong-encoding", "Do you read the file as UTF-8?"),
    ("a\fb\u2028c\n", ["a\fb\u2028c"], "split-too-often", "Do you split with `splitlines`?"),
    ('# A, "b"\\n\n', ['# A, "b"\\n'], "line-altered", "No character has a special meaning."),
    ("", []),
    ("\r\n".join([*LONG, ""]), LONG, "long-line-broken", "Can a block end inside a long line?"),
)


@exercise.check
def every_epoch(answer: Any) -> str | None:
    """Starts again in each epoch."""
    first, second = read_twice(dataset := dataset_of(answer, "\n".join(PLAIN)))
    next(iter(dataset), None)
    if not sorted(first) == sorted(second) == sorted(read(dataset)):
        seen = "A later pass does not give the same lines as the first."
        raise kit.Mistake("single-use", seen, "Does each call of `__iter__` open the file?")
    remark = 'This passes, but on Windows `open` needs `encoding="utf-8"` to read "café".'
    return None if read(dataset_of(answer, "café", system="latin-1")) == ["café"] else remark


@exercise.check
def any_workers(answer: Any) -> str | None:
    """Gives each line once, with any number of workers."""
    for lines, end in (PLAIN, "\n"), (AWKWARD, "\r\n"), (["a"], ""), ([], ""), (AWKWARD * 5, "\n"):
        pack(dataset := dataset_of(answer, end.join(lines) + end * (lines is PLAIN)))
        for workers in (2, 1, 7, 11, 3):
            expect_once(shards(dataset, workers), lines)
        read(dataset)
        expect_once(shards(dataset, 2, copy.copy), lines, ", after a pass with none")
    dataset = dataset_of(answer, "\n".join(lines := [*map(str, range(2500))]))
    expect_once(found := shards(dataset, 2), lines)
    return None if all(found) else "This passes, but one worker did all the work."


@exercise.check
def own_hashes(answer: Any) -> None:
    """Works with any start method."""
    plain_hash, lines = hash, [f"line {number}" for number in range(60)]

    def hash_as_if_spawned(value: Any) -> int:
        info, caller = get_worker_info(), sys._getframe(1).f_code.co_filename
        if info and is_learners(caller) and isinstance(value, str | bytes):
            return plain_hash(repr((info.id, value)))
        return plain_hash(value)

    expect_once(shards(dataset := dataset_of(answer, "\n".join(lines)), 3), lines)
    advice = "Under spawn, `hash` of a string is different in each worker."
    with kit.blaming("sharded-by-hash", advice), patch("builtins.hash", hash_as_if_spawned):
        expect_once(shards(dataset, 3), lines, " under spawn")


@exercise.check
def streams(answer: Any) -> None:
    """Never keeps the whole file in memory."""

    def read_lines(count: int) -> None:
        # A reader that takes a character at a time runs out of steps, and has shown enough by then.
        with suppress(kit.Endless), kit.trying("a pass over a file of 8 MB"):
            deque(islice(dataset := answer(path), count), maxlen=0)
            for worker_id, workers in ((0, 1), (1, 2)):
                with kit.as_worker(dataset, worker_id, workers):
                    deque(islice(dataset, 10), maxlen=0)

    # The checks before this one have loaded whatever the answer imports.
    path = kit.new_file("long.txt", b"%699d\n" * MANY % tuple(range(MANY)))
    # Most answers show in a few lines that they keep none. Only a buffer needs the long pass.
    if all(kit.peak_bytes(partial(read_lines, n)) > 700 * n * 0.95 for n in (500, MANY)):
        seen = "Your dataset held all of a file of 8 MB in memory."
        raise kit.Mistake("whole-file-held", seen, "Which call or list gets all the lines?")


@exercise.check
def real_workers(answer: Any) -> None:
    """Gives each line once per epoch in two real workers."""
    # A spawned worker has the system's true encoding, and they all agree on ASCII.
    lines = [line for line in AWKWARD if line.isascii()]
    dataset = dataset_of(answer, "\n".join(lines))
    read(copy.copy(dataset))  # a plain fault needs no worker to show it
    first, second = zip(*kit.in_workers(read_twice, dataset, errors=exercise.errors))
    expect_once(list(first), lines)
    expect_once(list(second), lines, ", in the second epoch of persistent workers")
