"""What the runs of a notebook gave, and the points that each earned."""

import math
from dataclasses import dataclass, field

from loaderlab.notebook.matching import Matching
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Plan, Slicer
from loaderlab.running.job import OK, Execution


@dataclass(eq=False)
class Attempt:
    """One run of one notebook. `with_stubs` is how tests ended with the stubs put back."""

    plan: Plan
    executions: dict[RebuiltCell, Execution]
    with_stubs: dict[RebuiltCell, Execution]
    changed_files: frozenset[str]
    used_opening: bool
    note: str = ""  # For the student, where a test passed only here.

    def earned(self, test: RebuiltCell) -> float:
        return points_for(test, self.executions.get(test, Execution(OK)))

    def is_after_a_hidden_test(self, cell: RebuiltCell) -> bool:
        cells = [step.cell for step in self.plan]
        return any(c.original and c.original.hides_tests for c in cells[: cells.index(cell) + 1])


def points_for(test: RebuiltCell, execution: Execution) -> float:
    """As in nbgrader, a trailing number from 0 up is partial credit."""
    points, number = test.points, execution.number
    if execution.status != OK or is_out_of_range(test, execution):
        return 0.0
    return points if number is None or number < 0 else number


def is_out_of_range(test: RebuiltCell, execution: Execution) -> bool:
    number = execution.number
    return number is not None and (math.isnan(number) or number > test.points + 1e-6)


@dataclass(eq=False)
class NotebookRun:
    """`best` has, for each test, the attempt that counts. `doubts` are for a person to settle."""

    matching: Matching
    cells: list[RebuiltCell]
    slicer: Slicer
    plan: Plan
    first: Attempt = field(init=False)
    best: dict[RebuiltCell, Attempt] = field(default_factory=dict)
    doubts: dict[RebuiltCell, str] = field(default_factory=dict)
    released: dict[Attempt, Attempt] = field(default_factory=dict)

    def lost(self) -> list[RebuiltCell]:
        return [test for test, attempt in self.best.items() if attempt.earned(test) < test.points]
