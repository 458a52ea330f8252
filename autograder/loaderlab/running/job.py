"""What goes into a run, and what comes out."""

from dataclasses import dataclass, field
from typing import Any

OK, ERROR, CRASHED, TIMED_OUT = "ok", "error", "crashed", "timed_out"


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    submission_seconds: float = 300
    memory_bytes: int = 2 * 2**30
    processes: int = 256
    output_bytes: int = 100_000
    picture_bytes: int = 1_000_000
    file_bytes: int = 256 * 2**20
    folder_bytes: int = 2**30
    notebook_bytes: int = 50_000_000
    notebook_cells: int = 5_000
    archive_bytes: int = 5_000_000_000
    archive_files: int = 50_000


@dataclass(frozen=True)
class Cell:
    """Code to run. A test starts in the run's folder, and no error in it is stepped over.

    `fallback` runs after it, if it raises.
    """

    source: str
    is_test: bool = False
    fallback: str = ""


@dataclass(frozen=True)
class Result:
    """How a cell ended.

    `value` is the repr of its trailing expression. `error` is a diagnosis or a short traceback,
    and `mistake`, `section` and `stub` are what the exception said of itself. `loss` says how a
    statement crashed or hung.
    """

    status: str
    outputs: list[dict[str, Any]] = field(default_factory=list)
    value: str = ""
    error: str = ""
    mistake: str = ""
    section: str = ""
    stub: bool = False
    loss: str = ""
