"""What the gradebook holds for an assignment, read once as plain values.

nbgrader's tables have no index for one student's grades, so asking for each in turn takes a time
that grows with the square of the class.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import BaseCell, Comment, Grade, Notebook, SubmittedAssignment, SubmittedNotebook

Cell = tuple[str, str]


@dataclass
class Entered:
    """One submission. `penalties` is by notebook, and the rest by notebook and cell."""

    timestamp: datetime | None = None
    extension: timedelta | None = None
    penalties: dict[str, float | None] = field(default_factory=dict)
    auto_scores: dict[Cell, float | None] = field(default_factory=dict)
    manual_scores: dict[Cell, tuple[float | None, float]] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)


def read_entered(session: Any, assignment_id: str) -> dict[str, Entered]:
    """By student. Someone with no submission gets an empty one."""
    entered: dict[str, Entered] = defaultdict(Entered)
    notebooks = (
        session.query(SubmittedAssignment.student_id, Notebook.name)
        .select_from(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
        .filter(SubmittedAssignment.assignment_id == assignment_id)
    )

    def by_cell(table: Any, *columns: Any) -> Any:
        rows = notebooks.join(table, table.notebook_id == SubmittedNotebook.id)
        return rows.join(BaseCell, BaseCell.id == table.cell_id).add_columns(
            BaseCell.name, *columns
        )

    times = SubmittedAssignment.timestamp, SubmittedAssignment.extension
    rows = notebooks.add_columns(*times, SubmittedNotebook.late_submission_penalty)
    for student, notebook, timestamp, extension, penalty in rows:
        entered[student].timestamp, entered[student].extension = timestamp, extension
        entered[student].penalties[notebook] = penalty
    rows = by_cell(Grade, Grade.auto_score, Grade.manual_score, Grade.extra_credit)
    for student, notebook, cell, auto, manual, extra in rows:
        entered[student].auto_scores[notebook, cell] = auto
        if manual is not None or extra:
            entered[student].manual_scores[notebook, cell] = manual, extra or 0.0
    for student, notebook, cell, comment in by_cell(Comment, Comment.manual_comment):
        if comment:
            entered[student].comments[notebook, cell] = comment
    return entered
