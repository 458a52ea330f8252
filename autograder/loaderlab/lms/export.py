"""Grades and feedback out: a plain table, or the LMS's own sheet and a zip of the feedback."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from loaderlab.errors import UsageError
from loaderlab.grading.course import Assignment
from loaderlab.grading.files import write_whole
from loaderlab.grading.register import Register, open_register
from loaderlab.grading.results import MISSING, UNGRADED, Report
from loaderlab.lms.fill import fill
from loaderlab.lms.recognise import SYSTEMS
from loaderlab.lms.sheet import Sheet
from loaderlab.lms.table import table


@dataclass
class Exported:
    """`left` and `to_review` give a reason by student, for those without a grade and with one."""

    grades: Path
    count: int
    left: dict[str, str]
    to_review: dict[str, str]
    feedback: Path | None = None


def export_table(assignment: Assignment, out: Path | None) -> Exported:
    with open_register(assignment, assignment.limits()) as register:
        reports = _standing(register)
    out = out or assignment.root / "exports" / f"{assignment.name}.csv"
    write_whole(out, table(reports))
    return _exported(out, reports, {})


def export_sheet(
    assignment: Assignment,
    lms: str,
    path: Path,
    out: Path | None,
    *,
    column: str | None,
    rescale: bool,
) -> Exported:
    sheet = Sheet(path)
    layout = SYSTEMS[lms].layout(sheet, assignment.name, column)
    out = out or assignment.root / "exports" / f"{assignment.name}_{lms}{path.suffix}"
    with open_register(assignment, assignment.limits()) as register:
        reports = _standing(register)
        exported = _exported(out, reports, fill(sheet, layout, reports, rescale=rescale))
        write_whole(out, sheet.content())
        exported.feedback = out.with_name(f"{out.stem}_feedback.zip")
        write_whole(exported.feedback, _feedback_zip(register, reports, lms))
    return exported


def _standing(register: Register) -> list[Report]:
    reports = register.standing()
    if all(report.status in (UNGRADED, MISSING) for report in reports):
        name = register.assignment.name
        raise UsageError(f"{name} has no current grades. Run `loaderlab grade {name}` first.")
    return reports


def _exported(out: Path, reports: Sequence[Report], left: dict[str, str]) -> Exported:
    left = {r.student: f"{r.status}: {r.reason}" for r in reports if r.score is None} | left
    written = [report for report in reports if report.student not in left]
    return Exported(out, len(written), left, {r.student: r.reason for r in written if r.reason})


def _feedback_zip(register: Register, reports: Sequence[Report], lms: str) -> bytes:
    """Each page under the name by which the LMS hands it to its student, where it has one."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for report in reports:
            entry = register.roster.get(report.student)
            prefix = entry.prefix if entry and entry.lms == lms else ""
            for notebook in report.notebooks:
                page = register.assignment.feedback(report.student) / f"{notebook.name}.html"
                archive.write(page, f"{prefix or report.student + '/'}feedback-{page.name}")
    return content.getvalue()
