"""Scores into nbgrader's gradebook, and manual grades, comments and penalties out of it."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import DBAPIError

from loaderlab.errors import UsageError
from loaderlab.grading.cells import add_missing_rows, align
from loaderlab.grading.course import Assignment
from loaderlab.grading.entered import read_entered
from loaderlab.grading.results import Marked, Report
from loaderlab.grading.template import ANSWER, Template

NO_RESPONSE = "No response."


@contextmanager
def opened(assignment: Assignment) -> Iterator[api.Gradebook]:
    # nbgrader runs `alembic` to make a new gradebook, and looks for it on PATH alone.
    folders = [str(Path(sys.executable).parent), str(Path(sys.prefix, "Scripts"))]
    if folders[0] not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([*folders, os.environ.get("PATH", "")])
    directory = assignment.directory
    try:
        with chdir(assignment.root):  # The address may be relative to the course.
            gradebook = api.Gradebook(directory.db_url, directory.course_id or "default_course")
        with gradebook:
            yield gradebook
    except DBAPIError as error:
        raise UsageError(
            f"The gradebook can't be used ({error.orig}). Mend that, then run this again."
        ) from error


class Grades:
    """One assignment's part of the gradebook, brought into line with its templates."""

    def __init__(
        self, gradebook: api.Gradebook, assignment: Assignment, templates: Sequence[Template]
    ) -> None:
        self._session = gradebook.db
        self._session().expire_on_commit = False
        self._row = gradebook.update_or_create_assignment(assignment.name)
        self._penalties = AssignLatePenalties(config=assignment.config)
        self._penalties.init_plugin()
        self._penalties.plugin_inst.log.setLevel("ERROR")
        self.due: datetime | None = self._row.duedate
        align(gradebook, self._row, templates)
        self._entered = read_entered(self._session, self._row.id)

    def students(self) -> dict[str, str]:
        """Everyone in the course, with their name where it is known."""
        columns = api.Student.id, api.Student.first_name, api.Student.last_name
        rows = self._session.query(*columns)
        return {student: " ".join(filter(None, names)) for student, *names in rows}

    def enrol(self, names: dict[str, str]) -> None:
        """Add students by id, with their names. A name already there is kept."""
        for student_id, name in names.items():
            first, _, last = name.rpartition(" ")
            student = self._student(student_id)
            if not (student.first_name or student.last_name):
                student.first_name, student.last_name = first or None, last or None
        self._session.commit()

    def record(self, report: Report) -> None:
        """Stage a submission's automatic scores. `settle` commits them, all or none."""
        submission = self._submission(report.student)
        if submission is None:
            student = self._student(report.student)
            submission = api.SubmittedAssignment(assignment_id=self._row.id, student_id=student.id)
            self._session.add(submission)
            self._session.flush()
        add_missing_rows(self._session, submission)
        rows = {submitted.notebook.name: submitted for submitted in submission.notebooks}
        entered = self._entered[report.student]
        for marked in report.notebooks:
            submitted = rows[marked.name]
            notebook = submitted.notebook
            cells = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
            by_name = {part.id: part for part in marked.parts}
            parts = {cell.id: by_name[cell.name] for cell in cells}
            for grade in submitted.grades:
                part = parts[grade.cell_id]
                grade.auto_score = entered.auto_scores[marked.name, part.id] = part.auto_score
                grade.needs_manual_grade = part.auto_score is None and grade.manual_score is None
            for comment in submitted.comments:
                part = parts[comment.cell_id]
                unanswered = part.kind == ANSWER and not part.answered
                comment.auto_comment = NO_RESPONSE if unanswered else None

    def holds(self, report: Report) -> bool:
        """Whether the gradebook has these automatic scores, and so is the one they went to."""
        return self._entered[report.student].auto_scores == {
            (marked.name, part.id): part.auto_score
            for marked in report.notebooks
            for part in marked.graded_parts
        }

    def settle(self, report: Report, handed_in: datetime | None, marked_late: bool) -> None:
        """Work out the late penalty afresh, and copy what people have entered into the report."""
        entered = self._entered[report.student]
        if handed_in is None and marked_late and self.due:
            handed_in = self.due + timedelta(seconds=1)
        seconds_late = 0.0
        if handed_in and self.due:
            overdue = handed_in - self.due - (entered.extension or timedelta())
            seconds_late = max(overdue.total_seconds(), 0.0)
        report.late = seconds_late > 0 or (marked_late and not self.due)
        penalties = {}
        for marked in report.notebooks:
            for part in marked.parts:
                cell = marked.name, part.id
                part.manual_score, part.extra_credit = entered.manual_scores.get(cell, (None, 0.0))
                part.comment = entered.comments.get(cell, "")
            penalties[marked.name] = self._penalty(report.student, marked, seconds_late)
            marked.penalty = penalties[marked.name] or 0.0
        if (entered.timestamp, entered.penalties) != (handed_in, penalties):
            entered.timestamp, entered.penalties = handed_in, penalties
            submission = self._submission(report.student)
            submission.timestamp = handed_in
            for submitted in submission.notebooks:
                submitted.late_submission_penalty = penalties[submitted.notebook.name]
        self._session.commit()

    def _penalty(self, student: str, marked: Marked, seconds_late: float) -> float | None:
        if not seconds_late:
            return None
        earned = sum(part.score for part in marked.graded_parts)
        penalty = self._penalties.plugin_inst.late_submission_penalty(student, earned, seconds_late)
        return None if penalty is None else min(max(penalty, 0.0), earned)

    def _student(self, student_id: str) -> Any:
        student = self._session.get(api.Student, student_id)
        if student is None:
            self._session.add(student := api.Student(id=student_id))
        return student

    def _submission(self, student: str) -> Any:
        query = self._session.query(api.SubmittedAssignment)
        return query.filter_by(assignment_id=self._row.id, student_id=student).one_or_none()
