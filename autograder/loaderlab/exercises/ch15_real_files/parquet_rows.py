from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from loaderlab.checking import kit

exercise = kit.Exercise(
    "parquet_rows",
    section="Parquet row groups",
    hints=(
        "`__init__` only stores the path. In `__iter__`, first find out which worker you are.",
        "With no workers, you can act like worker 0 of 1. Which `range` gives a worker's groups?",
        "Read one group inside the loop, and yield its rows one by one.",
    ),
)

GROUPS = [
    [{"number": number, "word": f"w{number}"} for number in range(start, stop)]
    for start, stop in [(0, 3), (3, 5), (5, 9), (9, 10), (10, 13), (13, 15), (15, 16)]
]


def stream_of(
    answer: Any, damaged: Collection[int] = (), as_given: Callable[[Path], Any] = Path
) -> Any:
    """The answer's stream over `GROUPS`. Reading a damaged group fails, by whatever method."""
    return kit.build_stream(answer, as_given(kit.new_file("rows.parquet", content(*damaged))))


@cache
def content(*damaged: int) -> bytes:
    file, tables = BytesIO(), [pa.Table.from_pylist(rows) for rows in GROUPS]
    with pq.ParquetWriter(file, tables[0].schema, use_dictionary=False) as writer:
        for table in tables:
            writer.write_table(table)
    metadata = pq.read_metadata(file)
    for group in damaged:
        column = metadata.row_group(group).column(0)
        file.seek(column.data_page_offset)
        file.write(b"\xff" * column.total_compressed_size)
    return file.getvalue()


def expect_rows(rows: list[Any], groups: list[list[dict]], who: str) -> None:
    for row in rows:
        if isinstance(row, str):
            seen = f"Your stream yields the text {row!r}, but an item should be a row, as a `dict`."
            advice = "A loop over a dict or a pandas table gives the names of the columns. Which"
            advice += " method gives a list of rows? Do you then yield each row whole?"
            raise kit.Mistake("wrong-type", seen, advice)
        if isinstance(row, tuple):
            seen = "Your stream yields a tuple, but an item should be a row, as a `dict`."
            advice = "`iterrows`, `itertuples`, `enumerate` and `zip` all give tuples. Which method"
            raise kit.Mistake("wrong-type", seen, f"{advice} gives a list of dicts?")
        kit.expect_type(row, dict, "An item of your stream", "one row, as a `dict`")
    if rows != (expected := kit.flat(groups)):
        found, wanted = ([row.get("number") for row in part] for part in (rows, expected))
        seen = f"The file has groups of {kit.sizes(GROUPS)} rows. "
        if found == wanted:
            seen = f"Your stream changes the rows. The first is {rows[0]}."
            raise kit.Mistake("items-changed", seen, "Do you keep every column, and add none?")
        seen += f"{who} yields the rows {found}, but it should yield {wanted}."
        if rows == kit.flat(GROUPS):
            advice = "That is every row. Do the worker's id and the number of workers choose the "
            advice += "groups? Ask for them in `__iter__`, not in `__init__`."
            raise kit.Mistake("not-sharded", seen, advice)
        advice = "Does your loop read all the groups of this worker, and yield every row of each?"
        if who.startswith("Worker"):
            advice += " They start at its id, and go to the last group in steps of `num_workers`."
        raise kit.Mistake("rows-lost" if set(found) < set(wanted) else None, seen, advice)


def expect_shares(answer: Any, workers: int, as_given: Callable[[Path], Any] = Path) -> None:
    for worker in range(workers or 1):
        who = f"Worker {worker} of {workers}" if workers else "Your stream"
        stream, groups = stream_of(answer, as_given=as_given), GROUPS[worker :: workers or 1]
        with kit.as_worker(stream, worker, workers) if workers else nullcontext():
            for rows, when in zip(kit.passes(stream, "your stream"), ("", ", in epoch 2,")):
                expect_rows(rows, groups, who + when)


exercise.cases("Yields every row, in every epoch.", expect_shares, (0,), (0, str))
exercise.cases("Gives each worker its own row groups.", expect_shares, (2,), (3,), (1,), (8,))


@contextmanager
def only_reading(seen: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise kit.Mistake(name, seen, "Read a group only just before you yield it.") from error


@exercise.check
def reads_only_what_it_needs(answer: Any) -> None:
    """Reads one row group at a time, and only its own."""
    seen = "To yield the rows of group 0, your stream also read a later group."
    with only_reading(seen, "whole-file-held"):
        stream = stream_of(answer, damaged=range(1, 7))
        expect_rows(list(islice(stream, len(GROUPS[0]))), GROUPS[:1], "Your stream")
    with only_reading("Worker 1 of 2 also read a group of worker 0.", "read-too-much"):
        stream = stream_of(answer, damaged=(0, 2, 4, 6))
        with kit.as_worker(stream, 1, 2):
            expect_rows(kit.one_pass(stream, "your stream"), GROUPS[1::2], "Worker 1 of 2")


@exercise.check
def opens_the_file_for_each_pass(answer: Any) -> None:
    """Opens the file in `__iter__`."""
    if any(isinstance(value, pq.ParquetFile) for value in vars(stream_of(answer)).values()):
        seen = "Your stream holds an open `ParquetFile` after `__init__`."
        raise kit.Mistake("not-picklable", seen, "An open file cannot be sent to a worker.")
