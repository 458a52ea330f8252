"""Whose fault a lost mark is. Where it isn't plainly the student's, a person is asked."""

import re
from dataclasses import dataclass

from loaderlab.grading.attempts import Attempt, NotebookRun
from loaderlab.grading.grader import Baseline
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Depth, Plan
from loaderlab.notebook.statements import IMPORT, Statement, names_in
from loaderlab.notebook.syntax import words_in
from loaderlab.notebook.template import ANSWER, GIVEN
from loaderlab.running.causes import NO_FILE, surroundings_in, telling_line, undefined_in
from loaderlab.running.job import ERROR, Execution

# From the root, the home folder, a drive or the parent folder, and not in the run's own folder.
_ELSEWHERE = re.compile(
    r"""['" ](?:~|\.\./|[A-Za-z]:[\\/]|/(?!\S*loaderlab-\w+/\w+/(tmp|tree)/))"""
)


@dataclass(frozen=True)
class Doubt:
    """One that is about the `surroundings` may go away with no change to the submission."""

    reason: str
    surroundings: bool = False


def doubt_about(test: RebuiltCell, notebook: NotebookRun, baseline: Baseline) -> Doubt | None:
    attempt = notebook.best[test]
    execution = attempt.executions[test]
    if doubt := _lacked(test, execution.causes):
        return doubt
    if not execution.stub and any(e.error or e.stepped_over for e in attempt.executions.values()):
        needed = notebook.slicer.plan([test], Depth.NARROW)
        doubt = _stepped_over(test, needed, notebook) or _given_cell(
            test, needed, notebook, baseline
        )
    doubt = doubt or _never_asked_for(test, notebook)
    if doubt is None and test in notebook.doubts:
        return Doubt(notebook.doubts[test])
    return doubt or _second_try(test, notebook)


def _lacked(test: RebuiltCell, causes: str) -> Doubt | None:
    lack = surroundings_in(causes)
    if not lack or (lack == NO_FILE and not _ELSEWHERE.search(causes)):
        return None
    return Doubt(f"{test.title} lost marks to {lack} ({telling_line(causes)})", surroundings=True)


def _stepped_over(test: RebuiltCell, needed: Plan, notebook: NotebookRun) -> Doubt | None:
    attempt = notebook.best[test]
    undefined = set().union(*(undefined_in(e.causes) for e in attempt.executions.values()))
    undefined = undefined.union(*map(undefined_in, _stepped_causes(attempt)))
    read = notebook.slicer.read_in(needed) - {"os", "sys", "get_ipython"}

    def mattered(statement: Statement) -> bool:
        now = statement.now
        if statement.kind == IMPORT:
            return bool(undefined & now.binds or (undefined and "*" in now.binds))
        return bool(read & statement.touches)

    for step in needed:
        stepped_over = attempt.executions.get(step.cell, Execution(ERROR)).stepped_over
        for number in stepped_over.keys() & step.only:
            doubt = _lacked(test, stepped_over[number])
            if doubt and mattered(step.cell.statements[number]):
                return doubt
    return None


def _stepped_causes(attempt: Attempt) -> list[str]:
    return [causes for e in attempt.executions.values() for causes in e.stepped_over.values()]


def _given_cell(
    test: RebuiltCell, needed: Plan, notebook: NotebookRun, baseline: Baseline
) -> Doubt | None:
    """An error in the instructor's cell is plain only where an answer that it uses is at fault."""
    executions = notebook.best[test].executions
    for cell in (step.cell for step in needed if step.cell.kind == GIVEN and not step.cell.work):
        execution = executions.get(cell)
        if not execution or not execution.error or cell.original in baseline.failing:
            continue
        if doubt := _lacked(test, execution.causes):
            return doubt
        if not (execution.in_students_code or execution.stub or _uses_a_bad_answer(cell, notebook)):
            cause = telling_line(execution.causes or execution.error)
            return Doubt(f"{test.title} lost marks after an error in {cell.title} ({cause})")
    return None


def _uses_a_bad_answer(cell: RebuiltCell, notebook: NotebookRun) -> bool:
    def answers_under(wanted: list[RebuiltCell]) -> set[RebuiltCell]:
        plan = notebook.slicer.plan(wanted, Depth.NARROW)
        return {step.cell for step in plan if step.cell.kind == ANSWER}

    above = notebook.cells[: notebook.cells.index(cell)]
    failed = answers_under([test for test in notebook.lost() if test in above])
    unfinished = [
        each
        for each in above
        if each.kind == ANSWER and each.can_run
        if not each.work or notebook.first.executions[each].status == ERROR
    ]
    undefined = undefined_in(notebook.first.executions.get(cell, Execution(ERROR)).causes)
    owed = {name for a in unfinished if a.original for name in names_in(a.original.solution).binds}
    return bool(answers_under([cell]) & {*failed, *unfinished} or undefined & owed)


def _never_asked_for(test: RebuiltCell, notebook: NotebookRun) -> Doubt | None:
    """A hidden test may use a helper or an import that stands only in the instructor's answer."""
    undefined = undefined_in(notebook.best[test].executions[test].causes)
    cells = notebook.matching.template.cells
    for name in sorted(undefined & names_in(test.source).reads):
        owners = [cell for cell in cells if name in names_in(cell.solution).binds]
        tried = any(cell.work for cell in notebook.cells if cell.original in owners)
        if tried and not any(name in words_in(cell.released.source) for cell in cells):
            return Doubt(f"{test.title} uses {name}, which stands only in your own answer")
    return None


def _second_try(test: RebuiltCell, notebook: NotebookRun) -> Doubt | None:
    """A failed answer that is defined again below its test may have been fixed there."""
    place = notebook.cells.index(test)
    answered = {name for c in notebook.cells[:place] if c.original for name in c.original.names}
    tested = answered & names_in(test.source).reads
    for cell in notebook.cells[place:]:
        if (
            cell.original is None
            and cell.is_code
            and (again := tested & names_in(cell.source).binds)
        ):
            return Doubt(f"{min(again)} fails, but is defined again below its test")
    return None
