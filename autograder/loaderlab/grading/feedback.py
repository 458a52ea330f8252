"""A student's feedback: one page a notebook, with their code, the diagnosis and any comment."""

from loaderlab.grading.course import Assignment
from loaderlab.grading.files import write_whole
from loaderlab.grading.intake import BOOKKEEPING
from loaderlab.grading.pages import render
from loaderlab.grading.results import Marked, Part, Report
from loaderlab.grading.versions import notebooks_ever_released


def write_feedback(assignment: Assignment, report: Report) -> None:
    """Write a page for each scored notebook, and withdraw that of any other."""
    folder = assignment.feedback(report.student)
    for name in notebooks_ever_released(assignment) - {nb.name for nb in report.notebooks}:
        (folder / f"{name}.html").unlink(missing_ok=True)
    for notebook in report.notebooks:
        page = render(
            "feedback.html", report=report, notebook=notebook, exercises=_exercises(notebook)
        )
        write_whole(folder / f"{notebook.name}.html", page)
    # `nbgrader release_feedback` needs these beside the pages.
    for name in BOOKKEEPING if report.notebooks else ():
        path = assignment.submitted(report.student) / name
        if path.is_file() and not path.is_symlink():
            write_whole(folder / name, path.read_bytes())


def _exercises(notebook: Marked) -> list[list[Part]]:
    """The parts in groups: some work, then whatever marks it."""
    groups: list[list[Part]] = []
    for part in notebook.parts:
        if not groups or (groups[-1][-1].max_score is not None and part.kind != "test"):
            groups.append([])
        groups[-1].append(part)
    return [group for group in groups if any(part.id for part in group)]
