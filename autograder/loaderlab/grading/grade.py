"""Grade an assignment: runs go side by side, and one thread records each as it ends."""

import logging
import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from loaderlab.grading.autograded import autograded_text
from loaderlab.grading.files import replacing
from loaderlab.grading.intake import Intake, files_to_run_with, take_in
from loaderlab.grading.matching import Matching
from loaderlab.grading.rebuild import rebuild
from loaderlab.grading.records import drop_record, load_record, save_record
from loaderlab.grading.register import Register
from loaderlab.grading.results import Report
from loaderlab.grading.scoring import Scored, score
from loaderlab.running.runner import Runner, copy_files


@dataclass
class _Started:
    report: Report
    fingerprint: str
    files: dict[str, Path]
    found: Collection[str]


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def grade(
    register: Register,
    runner: Runner,
    students: Sequence[str],
    *,
    jobs: int | None,
    force: bool = False,
) -> Iterator[Report]:
    """Yield a report for each student as it is ready, running only what has changed."""
    running: dict[Future[list[Scored]], _Started] = {}
    jobs = jobs or usable_cores()
    pool = ThreadPoolExecutor(jobs)

    def record_until(at_most: int) -> Iterator[Report]:
        while len(running) > at_most:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield _record(register, running.pop(future), future.result())

    try:
        for student in students:
            fingerprint = register.fingerprint(student)
            if not force and (report := register.recorded(student, fingerprint)):
                yield register.settled(report)
                continue
            assignment = register.assignment
            intake = take_in(assignment.handed_in(student), register.templates, register.limits)
            report = Report(student, register.max_score, remarks=intake.remarks)
            if not intake.found:
                save_record(assignment, report, fingerprint)
                yield register.settled(report)
                continue
            replaceable = assignment.students_may_replace
            files = files_to_run_with(intake.files, assignment.support_files, replaceable)
            future = _start(pool, register, runner, intake, files)
            running[future] = _Started(report, fingerprint, files, intake.found)
            # One waits ready for each core, and no more, so memory stays flat.
            yield from record_until(2 * jobs)
        yield from record_until(0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start(
    pool: ThreadPoolExecutor,
    register: Register,
    runner: Runner,
    intake: Intake,
    files: dict[str, Path],
) -> Future[list[Scored]]:
    notebooks = {
        template.name: rebuild(intake.found.get(template.name) or Matching(template, []))
        for template in register.templates
    }
    uses_check = any(template.uses_check for template in register.templates)
    return pool.submit(score, notebooks, files, runner, uses_check=uses_check)


def _record(register: Register, started: _Started, scored: list[Scored]) -> Report:
    assignment, report = register.assignment, started.report
    report.notebooks = [notebook.marked for notebook in scored]
    for marked in report.notebooks:
        marked.found = marked.name in started.found
    before = load_record(assignment, report.student, "")
    drop_record(assignment, report.student)
    with replacing(assignment.autograded(report.student)) as folder:
        copy_files(started.files, folder)
        for template, notebook in zip(register.templates, scored):
            text = autograded_text(notebook, template.metadata)
            (folder / f"{template.name}.ipynb").write_text(text, encoding="utf-8")
    register.grades.record(report)
    settled = register.settled(report)
    save_record(assignment, report, started.fingerprint)
    has_manual_grades = any(part.manual_score is not None for part in settled.tests)
    if before and has_manual_grades and _work_in(before) - _work_in(report):
        notice = "%s's work has changed, and keeps its manual grades."
        logging.getLogger(__name__).warning(notice, report.student)
    return settled


def _work_in(report: Report) -> set[str]:
    return {part.source for marked in report.notebooks for part in marked.parts if part.answered}
