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
from sqlalchemy.orm import selectinload

from loaderlab.errors import UsageError
from loaderlab.grading.cells import add_missing_rows, align
from loaderlab.grading.course import Assignment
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
    """One assignment's part of the gradebook."""

    def __init__(self, gradebook: api.Gradebook, assignment: Assignment) -> None:
        self._gradebook, self._session = gradebook, gradebook.db
        self._session().expire_on_commit = False
        self._row = gradebook.update_or_create_assignment(assignment.name)
        self._penalties = AssignLatePenalties(config=assignment.config)
        self._penalties.init_plugin()
        self._penalties.plugin_inst.log.setLevel("ERROR")
        self.due: datetime | None = self._row.duedate

    def align(self, templates: Sequence[Template]) -> None:
        align(self._gradebook, self._row, templates)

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
        for marked, _, grades, comments in self._paired(report, submission):
            for part in marked.parts:
                if grade := grades.get(part.id):
                    grade.auto_score = part.auto_score
                    needs_a_look = part.auto_score is None and grade.manual_score is None
                    grade.needs_manual_grade = needs_a_look
                if comment := comments.get(part.id):
                    unanswered = part.kind == ANSWER and not part.answered
                    comment.auto_comment = NO_RESPONSE if unanswered else None

    def holds(self, report: Report) -> bool:
        """Whether the gradebook has these automatic scores, and so is the one they went to."""
        submission = self._submission(report.student)
        return submission is not None and all(
            part.id in grades and grades[part.id].auto_score == part.auto_score
            for marked, _, grades, _ in self._paired(report, submission)
            for part in marked.graded_parts
        )

    def settle(self, report: Report, handed_in: datetime | None, marked_late: bool) -> None:
        """Work out the late penalty afresh, and copy what people have entered into the report."""
        submission = self._submission(report.student)
        if handed_in is None and marked_late and self.due:
            handed_in = self.due + timedelta(seconds=1)
        submission.timestamp = handed_in
        seconds_late = submission.total_seconds_late if self.due else 0
        report.late = seconds_late > 0 or (marked_late and not self.due)
        for marked, submitted, grades, comments in self._paired(report, submission):
            for part in marked.parts:
                if grade := grades.get(part.id):
                    part.manual_score, part.extra_credit = (
                        grade.manual_score,
                        grade.extra_credit or 0.0,
                    )
                if comment := comments.get(part.id):
                    part.comment = comment.manual_comment or ""
            penalty = self._penalty(report.student, marked, seconds_late)
            submitted.late_submission_penalty, marked.penalty = penalty, penalty or 0.0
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
        notebooks = selectinload(api.SubmittedAssignment.notebooks)
        query = self._session.query(api.SubmittedAssignment).options(
            notebooks.selectinload(api.SubmittedNotebook.grades),
            notebooks.selectinload(api.SubmittedNotebook.comments),
        )
        return query.filter_by(assignment_id=self._row.id, student_id=student).one_or_none()

    def _paired(self, report: Report, submission: Any) -> Iterator[tuple[Marked, Any, Any, Any]]:
        """Each marked notebook with its row, and that row's grades and comments by cell name."""
        rows = {submitted.notebook.name: submitted for submitted in submission.notebooks}
        for marked in report.notebooks:
            if (submitted := rows.get(marked.name)) is None:
                continue
            notebook = submitted.notebook
            cells = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
            names = {cell.id: cell.name for cell in cells}
            grades = {names[grade.cell_id]: grade for grade in submitted.grades}
            comments = {names[comment.cell_id]: comment for comment in submitted.comments}
            yield marked, submitted, grades, comments
