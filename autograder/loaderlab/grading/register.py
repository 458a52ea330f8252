"""An assignment opened for grading: who handed in, what is on record, and what it comes to."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict, replace
from datetime import datetime
from importlib.metadata import version

from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from loaderlab.errors import UsageError
from loaderlab.grading.course import Assignment
from loaderlab.grading.feedback import write_feedback
from loaderlab.grading.files import digest, digest_files
from loaderlab.grading.gradebook import Grades, opened
from loaderlab.grading.records import (
    Entry,
    ids_of_other_assignments,
    load_record,
    load_roster,
    save_roster,
)
from loaderlab.grading.results import MISSING, UNGRADED, Report
from loaderlab.grading.versions import templates_of
from loaderlab.paths import PACKAGE
from loaderlab.running.job import Limits

MOST_REFUSALS = 3


class Register:
    def __init__(self, assignment: Assignment, gradebook: Gradebook, limits: Limits) -> None:
        self.assignment, self.limits = assignment, limits
        self.templates = templates_of(assignment)
        self.grades = Grades(gradebook, assignment, self.templates)
        self.max_score = sum(slot.points or 0.0 for t in self.templates for slot in t.slots)
        self.roster = load_roster(assignment.state)
        self._names = self.grades.students()
        self._common = digest(
            [
                [slot.source, slot.marks, slot.is_demo, sorted(slot.texts)]
                for t in self.templates
                for slot in t.slots
            ],
            [[template.name, sorted(template.retired)] for template in self.templates],
            digest_files(assignment.support_files),
            assignment.students_may_replace,
            digest_files({str(path.relative_to(PACKAGE)): path for path in PACKAGE.rglob("*.py")}),
            [sys.version_info[:2], version("torch")],
        )

    def enrol(self, entries: dict[str, Entry]) -> None:
        self.roster |= entries
        save_roster(self.assignment.state, self.roster)
        self.grades.enrol({student: entry.name for student, entry in entries.items()})
        self._names = self.grades.students()

    def submitters(self, only: str | None = None) -> list[str]:
        students = [s for s in self.assignment.submitters() if not self.assignment.excludes(s)]
        if only is not None and only not in students and only not in self._names:
            raise UsageError(f"There is no student {only!r} in this course. Look at --student.")
        return [student for student in students if only in (None, student)]

    def missing(self, only: str | None = None) -> list[Report]:
        others = {*self.assignment.submitters(), *ids_of_other_assignments(self.assignment)}
        return [
            Report(student, self.max_score, [], ["nothing was handed in"], MISSING, name)
            for student, name in self._names.items()
            if student not in others
            and only in (None, student)
            and not self.assignment.excludes(student)
        ]

    def fingerprint(self, student: str) -> str:
        """Everything that the student's scores rest on."""
        files = self.assignment.handed_in(student)
        sizes = {name: path.stat().st_size for name, path in files.items()}
        small = {name: files[name] for name in files if sizes[name] <= self.limits.notebook_bytes}
        large = {name: files[name].stat().st_mtime for name in files.keys() - small.keys()}
        by_age = sorted((n for n in files if ".ipynb" in n), key=lambda n: files[n].stat().st_mtime)
        work = digest(self._common, sizes, digest_files(small), large, by_age)
        return f"{work} {digest(asdict(self.limits))}"

    def recorded(self, student: str, fingerprint: str) -> Report | None:
        """The report on record, if it is current and all that it describes is still there."""
        report = load_record(self.assignment, student, fingerprint)
        if report is None or not report.notebooks:
            return report
        folder = self.assignment.autograded(student)
        written = all((folder / f"{notebook.name}.ipynb").exists() for notebook in report.notebooks)
        return report if written and self.grades.holds(report) else None

    def settled(self, recorded: Report) -> Report:
        """The report with today's manual grades and penalty. Its feedback is brought up to date."""
        notebooks = [replace(nb, parts=list(map(copy, nb.parts))) for nb in recorded.notebooks]
        report = replace(recorded, notebooks=notebooks)
        entry = self.roster.get(report.student, Entry("", ""))
        known = self._names.get(report.student, "")
        report.name = entry.name if entry.only_this_assignment else known
        report.remarks = [*entry.refused[:MOST_REFUSALS], *report.remarks]
        if report.notebooks:
            handed_in = self._timestamp(report)
            self.grades.settle(report, handed_in, marked_late=entry.late)
            if handed_in is None and any(notebook.penalty for notebook in report.notebooks):
                report.remarks.append("the LMS says late but not how late, so 1 second was assumed")
        write_feedback(self.assignment, report)
        return report

    def as_it_stands(self, student: str) -> Report:
        """The student's report, running nothing. A record made under other limits will do."""
        report = self.recorded(student, self.fingerprint(student).split()[0])
        if report is None:
            return Report(student, self.max_score, [], ["run `loaderlab grade` again"], UNGRADED)
        return self.settled(report)

    def standing(self) -> list[Report]:
        reports = [*map(self.as_it_stands, self.submitters()), *self.missing()]
        return sorted(reports, key=lambda report: report.student)

    def _timestamp(self, report: Report) -> datetime | None:
        path = self.assignment.submitted(report.student) / "timestamp.txt"
        text = path.read_text(errors="replace").strip() if path.is_file() else ""
        try:
            return parse_utc(text) if text else None
        except (ValueError, OverflowError):
            report.remarks.append("timestamp.txt holds no date, so lateness is unknown")
            return None


@contextmanager
def open_register(assignment: Assignment, limits: Limits) -> Iterator[Register]:
    assignment.insist_on_a_source()
    with assignment.locked(), opened(assignment) as gradebook:
        yield Register(assignment, gradebook, limits)
