"""Start the runner for a class: confined, unless the instructor has said otherwise."""

import json
import sys
from contextlib import suppress

from loaderlab.errors import UsageError
from loaderlab.grading.course import Assignment
from loaderlab.paths import SOLUTIONS
from loaderlab.running.job import Limits
from loaderlab.running.readable import readable
from loaderlab.running.runner import Runner


def runner_for(assignment: Assignment, limits: Limits, *, sandbox: bool = True) -> Runner:
    confined = sandbox and assignment.config.Loaderlab.get("sandbox", True) is not False
    if confined:
        _insist_on_confinement(assignment)
    return Runner(_code_of(assignment), limits, confined=confined)


def why_unconfined() -> str:
    """What this system lacks for confinement, or "" where it has everything."""
    if sys.platform != "linux":
        return "that needs Linux"
    from loaderlab.running.confine import why_not

    return why_not()


def _insist_on_confinement(assignment: Assignment) -> None:
    if lack := why_unconfined():
        raise UsageError(
            f"Submissions can't be confined here: {lack}. To run them with all of your own access, "
            "give --no-sandbox (for nbgrader's commands, set c.Loaderlab.sandbox = False)."
        )
    for secret in (assignment.root, assignment.source, assignment.submitted("."), SOLUTIONS):
        for folder in readable():
            if secret.resolve().is_relative_to(folder):
                raise UsageError(
                    f"{secret} lies under {folder}, which submissions may read. Move it elsewhere."
                )


def _code_of(assignment: Assignment) -> str:
    """Read as plain JSON, so that the warm process starts before nbgrader's slow imports."""
    code = []
    for path in assignment.sources:
        with suppress(ValueError, LookupError, TypeError):  # Reported when it is read properly.
            for cell in json.loads(path.read_bytes())["cells"]:
                if cell["cell_type"] == "code" and "demo" not in cell["metadata"].get("tags", ()):
                    code.append("".join(cell["source"]))
    return "\n".join(code)
