"""What nbgrader_config.py names, so that nbgrader's own commands and buttons use Loaderlab."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.preprocessors import NbGraderPreprocessor

from loaderlab.errors import UsageError
from loaderlab.grading.course import Assignment
from loaderlab.grading.grade import grade
from loaderlab.grading.notebook import handed_cell
from loaderlab.grading.register import open_register
from loaderlab.grading.sandbox import runner_for
from loaderlab.grading.versions import remember


def _assignment(converter: Any, resources: Any) -> Assignment:
    assignment = Assignment(resources["nbgrader"]["assignment"], converter.config)
    assignment.directory = converter.coursedir
    return assignment


class Grade(Exporter):
    """Stands in for all of autograde's steps: reading, rebuild, confined run and record."""

    file_extension = ".ipynb"  # type: ignore[assignment]

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        assignment = _assignment(self.parent, resources)
        student, limits = resources["nbgrader"]["student"], assignment.limits()
        with (
            runner_for(assignment, limits) as runner,
            open_register(assignment, limits) as register,
        ):
            [report] = grade(register, runner, [student], jobs=1)
        if report.score is None:
            raise UsageError(f"{student}'s submission can't be graded: {report.reason}.")
        if report.reason:
            self.log.warning("%s needs a look: %s", student, report.reason)
        path = assignment.autograded(student) / f"{resources['nbgrader']['notebook']}.ipynb"
        return path.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}


class Feedback(Exporter):
    """Gives generate_feedback the page that `loaderlab grade` writes."""

    file_extension = ".html"  # type: ignore[assignment]

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        assignment, student = _assignment(self.parent, resources), resources["nbgrader"]["student"]
        with open_register(assignment, assignment.limits()) as register:
            report = register.as_it_stands(student)
        if report.score is None:
            raise UsageError(f"{student} has no current score. Autograde the submission first.")
        page = assignment.feedback(student) / f"{Path(filename).stem}.html"
        return page.read_text(encoding="utf-8"), resources | {"output_extension": ".html"}


class RememberRelease(NbGraderPreprocessor):
    """Keeps each version that generate_assignment makes, to tell old copies from edits."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if "assignment" in resources["nbgrader"]:
            assignment = _assignment(self.parent.parent, resources)
            remember(
                assignment, resources["nbgrader"]["notebook"], list(map(handed_cell, nb.cells))
            )
        return nb, resources
