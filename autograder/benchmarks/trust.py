"""What the controls and the checks for tampering add to grading a class of 100."""

import os
import tempfile
import time
from contextlib import redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any
from unittest.mock import patch

from measure import heading, new_course, row

from loaderlab.cli import main
from loaderlab.grading import pipeline
from loaderlab.grading.attempts import Attempt
from loaderlab.grading.run import SubmissionRun, code_of
from loaderlab.running.inside.guard import Guard
from loaderlab.running.runner import Runner
from loaderlab.running.warm_up import WarmUp

CHAPTERS, STUDENTS = ("01_datasets", "05_collate", "08_training"), 100


def guard_seconds(tests: int) -> float:
    """Its two looks at each test, in a new fork, where each page that it touches is copied."""
    guard, (reader, writer) = Guard(), os.pipe()
    if (pid := os.fork()) == 0:
        began = time.perf_counter()
        for _ in range(2 * tests):
            guard.changes()
        os.write(writer, str(time.perf_counter() - began).encode())
        os._exit(0)
    os.waitpid(pid, 0)
    return float(os.read(reader, 64))


def measure(course: Path, chapter: str) -> None:
    controls, attempts = list[float](), list[Attempt]()
    run_controls, run = pipeline.run_controls, SubmissionRun._run

    def timed_controls(assignment: Any, grader: Any) -> Any:
        wait_for_imports(grader.runner, grader.kernels)
        began = time.perf_counter()
        reference = run_controls(assignment, grader)
        controls.append(time.perf_counter() - began)
        return reference

    def kept(*arguments: Any, **options: Any) -> list[Attempt]:
        attempts.extend(made := run(*arguments, **options))
        return made

    with (
        patch.object(pipeline, "run_controls", timed_controls),
        patch.object(SubmissionRun, "_run", kept),
    ):
        began = time.perf_counter()
        with redirect_stdout(TextIOWrapper(BytesIO())):
            main(["grade", chapter, "--course", str(course)])
        total = time.perf_counter() - began
    cores, tests = pipeline.usable_cores(), sum(c.is_test for c in attempts[0].executions)
    code = code_of(attempts[0].plan)
    with redirect_stdout(None):  # So that the guard has the same modules to watch.
        exec("\n".join(WarmUp(code).needed_by(code)), {})
    stubs = sum(e.seconds for a in attempts for e in a.with_stubs.values()) / cores
    guard = guard_seconds(tests) * len(attempts) / cores
    added = controls[0] + stubs + guard
    row(
        chapter,
        total,
        *(f"{s:.2f}" for s in (controls[0], stubs, guard)),
        f"{added / (total - added):.0%}",
    )


def wait_for_imports(runner: Runner, kernels: dict[Any, str]) -> None:
    """The first student would have to wait for them too."""
    for kernel in kernels.values():
        with runner.prepare(kernel, "").child():
            pass


if __name__ == "__main__":
    heading("Chapter", "Grading, s", "Controls, s", "Stubs again, s", "Guard, s", "Added")
    with tempfile.TemporaryDirectory() as scratch:
        for name in CHAPTERS:
            measure(new_course(Path(scratch, name), name, STUDENTS), name)
