"""Make templates from source/ as it stands, and remember each version that was released."""

import copy
import json
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.utils.importstring import import_item

from loaderlab.errors import UsageError
from loaderlab.grading.course import Assignment
from loaderlab.grading.files import digest, write_whole
from loaderlab.grading.notebook import HandedCell, Unreadable, handed_cell, read_cells
from loaderlab.grading.template import Template
from loaderlab.running.job import Limits


def templates_of(assignment: Assignment) -> list[Template]:
    _remember_release(assignment)
    return [_template(assignment, path) for path in assignment.sources]


def _remember_release(assignment: Assignment) -> None:
    for path in assignment.release.glob("*.ipynb"):
        try:
            remember(assignment, path.stem, read_cells(path, Limits()))
        except Unreadable as error:
            raise UsageError(f"{path} {error}. Generate the assignment again.") from None


def _template(assignment: Assignment, path: Path) -> Template:
    try:
        source = nbformat.read(path, as_version=4)
        language = source.metadata.get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            raise ValueError(f"it is in {language}, and only Python is graded")
        solutions = {cell.grade_id: cell.source for cell in map(handed_cell, source.cells)}
        full, released = _generate(assignment, path, source)
    except Exception as error:  # nbgrader's steps raise errors of many kinds.
        cause = str(error.__context__ or error).strip().split("\n")[0]
        raise UsageError(f"Mend {path}, which can't be made into an assignment: {cause}") from error
    remember(assignment, path.stem, [handed_cell(cell) for cell in released.cells])
    earlier = [
        [HandedCell(**cell) for cell in json.loads(version.read_bytes())]
        for version in sorted((assignment.state / "released" / path.stem).glob("*.json"))
    ]
    return Template(path.stem, full, released, earlier, solutions)


def _generate(assignment: Assignment, path: Path, notebook: Any) -> tuple[Any, Any]:
    """Run the course's generate_assignment steps. The gradebook is shown the full notebook."""
    converter = GenerateAssignment(coursedir=assignment.directory, config=assignment.config)
    resources = {"metadata": {"path": str(path.parent)}, "nbgrader": {"notebook": path.stem}}
    full = notebook
    with chdir(assignment.root):
        for step in converter.preprocessors:
            step = import_item(step) if isinstance(step, str) else step
            if step is SaveCells:
                full = copy.deepcopy(notebook)
            else:
                notebook, resources = step(parent=converter)(notebook, resources)
    return full, notebook


def notebooks_ever_released(assignment: Assignment) -> set[str]:
    return {folder.name for folder in (assignment.state / "released").iterdir()}


def remember(assignment: Assignment, notebook: str, cells: list[HandedCell]) -> None:
    # An old notebook format has no cell ids, so nbformat may make new ones on each reading.
    name = digest([cell.text for cell in cells])
    path = assignment.state / "released" / notebook / f"{name}.json"
    if not path.exists():
        kept = ("source", "is_code", "id", "grade_id")
        write_whole(path, json.dumps([{key: getattr(cell, key) for key in kept} for cell in cells]))
